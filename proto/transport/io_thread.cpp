#include "proto/transport/io_thread.h"

#include <csignal>

namespace throng::proto {

IoThread::IoThread(LinkSet::Side side, std::size_t max_message_bytes,
                   std::function<void(Delivery)> deliver,
                   std::function<void(std::exception_ptr)> on_failure)
    : state_{loop_, LinkSet(loop_, side, max_message_bytes, std::move(deliver))},
      thread_([this, side, on_failure = std::move(on_failure)] {
        try {
          run(side);
        } catch (...) {
          on_failure(std::current_exception());
        }
      }) {}

IoThread::~IoThread() {
  loop_.post([this] { loop_.stop(); });
  thread_.join();
}

void IoThread::run(LinkSet::Side side) {
  sigset_t signals{};
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  loop_.run();
  if (side == LinkSet::Side::client) return;
  bool is_late = false;
  const auto deadline = loop_.after(std::chrono::seconds(1), [&] { is_late = true; });
  loop_.run_until([&] { return is_late || !state_.links.has_output(); });
}

}  // namespace throng::proto
