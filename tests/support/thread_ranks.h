#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "agentlib/shards/shard_rpc.h"

namespace throng::tests {

/// Runs ranks as threads of this process, so that tests need no MPI. All ranks except the lead
/// start serving at once. If the lead fails, the destructor stops them.
class ThreadRanks {
 public:
  explicit ThreadRanks(agentlib::Rank count) : mailboxes_(count * count) {
    for (agentlib::Rank rank = 0; rank < count; ++rank) {
      endpoints_.emplace_back(*this, rank, count);
    }
    for (agentlib::Rank rank = 1; rank < count; ++rank) {
      threads_.emplace_back([this, rank](const std::stop_token& stop) {
        endpoints_[rank].stop = stop;
        try {
          agentlib::serve_lead_rank(endpoints_[rank]);
        } catch (const StopRequested&) {
          return;
        }
      });
    }
  }

  agentlib::Ranks& lead() { return endpoints_.front(); }

 private:
  struct StopRequested : std::exception {};

  struct Mailbox {
    std::mutex mutex;
    std::condition_variable_any not_empty;
    std::deque<std::string> messages;
  };

  class Endpoint final : public agentlib::Ranks {
   public:
    Endpoint(ThreadRanks& owner, agentlib::Rank own, agentlib::Rank count)
        : owner_(owner), own_(own), count_(count) {}

    agentlib::Rank own() const override { return own_; }
    agentlib::Rank count() const override { return count_; }

    void send(agentlib::Rank to, std::string bytes) override {
      Mailbox& mailbox = owner_.mailboxes_[own_ * count_ + to];
      const std::scoped_lock lock(mailbox.mutex);
      mailbox.messages.push_back(std::move(bytes));
      mailbox.not_empty.notify_one();
    }

    std::string receive(agentlib::Rank from) override {
      Mailbox& mailbox = owner_.mailboxes_[from * count_ + own_];
      std::unique_lock lock(mailbox.mutex);
      if (!mailbox.not_empty.wait(lock, stop, [&] { return !mailbox.messages.empty(); }))
        throw StopRequested();
      std::string bytes = std::move(mailbox.messages.front());
      mailbox.messages.pop_front();
      return bytes;
    }

    std::stop_token stop;

   private:
    ThreadRanks& owner_;
    agentlib::Rank own_;
    agentlib::Rank count_;
  };

  std::vector<Mailbox> mailboxes_;
  std::deque<Endpoint> endpoints_;
  std::vector<std::jthread> threads_;
};

}  // namespace throng::tests
