#pragma once

#include <deque>

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

struct Message {
  Value value;
  /// Each has its own.
  std::uint32_t number = 0;
  /// None for one from outside.
  ObjectId sender;
  /// Unset for a broadcast or a reply.
  std::optional<std::uint32_t> sender_port;
  ObjectId receiver;
  std::uint32_t receiver_port = 0;
  Tick sent_at = 0;

  static auto fields(auto& self) {
    return std::tie(self.value, self.number, self.sender, self.sender_port, self.receiver,
                    self.receiver_port, self.sent_at);
  }
};

/// The state of one object's ports and rules.
struct Automaton {
  /// By port, oldest first.
  std::map<std::uint32_t, std::deque<Message>> waiting;
  /// By port, the last that a rule took.
  std::map<std::uint32_t, Value> taken;
  /// Who sent the last that a rule took from another object.
  ObjectId asker;
  /// The one that is firing, how many of its actions have begun, and when the last of those ends.
  std::optional<std::uint32_t> rule;
  std::uint32_t deeds_begun = 0;
  Tick busy_until = 0;

  static auto fields(auto& self) {
    return std::tie(self.waiting, self.taken, self.asker, self.rule, self.deeds_begun,
                    self.busy_until);
  }
};

/// Carries messages between ports, and fires rules. Each tick is one cycle. An object is looked at
/// only when a message has come, it has changed, or an action of its own has ended.
class Wiring {
 public:
  /// What a cycle leaves for others to do.
  struct Outcome {
    /// For ports that no rule reads.
    std::vector<Message> unread;
    std::vector<Object> copies;
    std::vector<ObjectId> destroyed;
    std::vector<std::pair<ObjectId, std::string>> failures;
  };

  explicit Wiring(Inventory& inventory) : inventory_(inventory) {}

  /// Down every wire of an output port. These two throw InputError.
  void send(ObjectId id, std::uint32_t port, const Value& value, Tick ticks);
  void post(Message message, Tick ticks);

  /// Has an object look at its rules in the next cycle.
  void stir(ObjectId id);
  void forget(ObjectId id);
  void drop_messages_for(const std::set<ObjectId>& ids) {
    std::erase_if(in_flight_, [&](const auto& any) { return ids.contains(any.second.receiver); });
  }

  /// First every object acts on what it had, and then all that is due is delivered.
  Outcome cycle();

  /// Null if it has never had a message or fired a rule.
  const Automaton* automaton_of(ObjectId id) const;
  const std::map<ObjectId, Automaton>& automata() const { return automata_; }
  /// By the tick at the end of which each is delivered.
  const std::multimap<Tick, Message>& in_flight() const { return in_flight_; }

  static auto fields(auto& self) {
    return std::tie(self.automata_, self.in_flight_, self.agenda_, self.messages_sent_);
  }

 private:
  /// Carries out one action. It is in deeds.cpp.
  class Doer;

  void act(ObjectId id, Outcome& outcome);
  bool fire(ObjectId id, Automaton& automaton);
  /// Returns how long it takes. Throws InputError.
  Tick perform(ObjectId id, const Deed& deed, Outcome& outcome);
  void deliver(Message message, Outcome& outcome);

  Inventory& inventory_;
  std::map<ObjectId, Automaton> automata_;
  std::multimap<Tick, Message> in_flight_;
  std::set<std::pair<Tick, ObjectId>> agenda_;
  std::uint32_t messages_sent_ = 0;
};

}  // namespace throng::smartobjects
