#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "agentlib/crew.h"

namespace throng::tests {

/// Runs ranks as threads of this process, so that tests need no MPI. All ranks except the lead
/// start serving at once. If the lead fails, the destructor stops them.
class ThreadRanks {
 public:
  explicit ThreadRanks(agentlib::Rank count) : boxes_(count * count) {
    for (agentlib::Rank rank = 0; rank < count; ++rank) {
      ends_.emplace_back(*this, rank, count);
    }
    for (agentlib::Rank rank = 1; rank < count; ++rank) {
      threads_.emplace_back([this, rank](const std::stop_token& stop) {
        ends_[rank].stop = stop;
        try {
          agentlib::serve_the_lead(ends_[rank]);
        } catch (const Abandoned&) {
          return;
        }
      });
    }
  }

  agentlib::Ranks& lead() { return ends_.front(); }

 private:
  struct Abandoned : std::exception {};

  struct Box {
    std::mutex mutex;
    std::condition_variable_any filled;
    std::deque<std::string> messages;
  };

  class End final : public agentlib::Ranks {
   public:
    End(ThreadRanks& all, agentlib::Rank own, agentlib::Rank count)
        : all_(all), own_(own), count_(count) {}

    agentlib::Rank own() const override { return own_; }
    agentlib::Rank count() const override { return count_; }

    void send(agentlib::Rank to, std::string bytes) override {
      Box& box = all_.boxes_[own_ * count_ + to];
      const std::scoped_lock lock(box.mutex);
      box.messages.push_back(std::move(bytes));
      box.filled.notify_one();
    }

    std::string receive(agentlib::Rank from) override {
      Box& box = all_.boxes_[from * count_ + own_];
      std::unique_lock lock(box.mutex);
      if (!box.filled.wait(lock, stop, [&] { return !box.messages.empty(); })) throw Abandoned();
      std::string bytes = std::move(box.messages.front());
      box.messages.pop_front();
      return bytes;
    }

    std::stop_token stop;

   private:
    ThreadRanks& all_;
    agentlib::Rank own_;
    agentlib::Rank count_;
  };

  std::vector<Box> boxes_;
  std::deque<End> ends_;
  std::vector<std::jthread> threads_;
};

}  // namespace throng::tests
