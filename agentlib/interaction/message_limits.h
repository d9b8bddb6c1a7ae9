#pragma once

#include <fmt/core.h>

#include <set>
#include <string>
#include <utility>

#include "agentlib/interaction/messages.h"
#include "agentlib/script/allowance.h"

namespace throng::agentlib {

/// Queues a script's message, at the cost of its sender. Throws InputError.
inline void send_charged(Message message, Recipients recipients, script::Account& account,
                         MessageQueue& queue) {
  const std::size_t bytes = message.name.size() + message.value.byte_size();
  if (recipients.range) account.charge_broadcast(bytes);
  for (std::size_t left = recipients.people.size() + recipients.objects.size(); left > 0; --left) {
    account.charge_message(bytes);
  }
  queue.send(std::move(message), std::move(recipients));
}

/// Caps a tick's deliveries, since a crowd in which everybody broadcasts would take quadratic time.
/// Each sender's first message has a higher cap, so that one sender cannot silence the others.
class DeliveryLimit {
 public:
  static constexpr std::size_t max_deliveries = 2'000'000;

  bool admits(const Message& message) {
    const bool is_an_order = !message.person && !message.object;
    const bool is_first = is_an_order || senders_.emplace(message.person, message.object).second;
    const bool is_admitted = deliveries_ < (is_first ? 2 * max_deliveries : max_deliveries);
    if (!is_admitted) ++dropped_;
    return is_admitted;
  }
  /// A large message counts as several, since each receiver gets a copy.
  void count(const Message& message, std::size_t receivers) {
    constexpr std::size_t bytes_per_delivery = 128;
    deliveries_ +=
        receivers * (1 + (message.name.size() + message.value.byte_size()) / bytes_per_delivery);
  }
  std::size_t dropped() const { return dropped_; }
  std::string explanation() const {
    return fmt::format("{} were dropped, since at most {} can be delivered in a tick", dropped_,
                       max_deliveries);
  }

 private:
  std::set<std::pair<PersonId, ObjectId>> senders_;
  std::size_t deliveries_ = 0;
  std::size_t dropped_ = 0;
};

}  // namespace throng::agentlib
