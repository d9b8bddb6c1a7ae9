#include "proto/transport/background_job.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <utility>

namespace throng::proto {

BackgroundJob::BackgroundJob(EventLoop& loop)
    : done_fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      watch_(loop.when_readable(done_fd_, [this] { finish(); })) {}

BackgroundJob::~BackgroundJob() {
  if (is_running()) result_.wait();
  close(done_fd_);
}

void BackgroundJob::start(std::function<void()> work, EventLoop::Handler then) {
  then_ = std::move(then);
  result_ = std::async(std::launch::async, [this, work = std::move(work)] {
    try {
      work();
    } catch (...) {
      eventfd_write(done_fd_, 1);
      throw;
    }
    eventfd_write(done_fd_, 1);
  });
}

void BackgroundJob::finish() {
  eventfd_t count = 0;
  if (eventfd_read(done_fd_, &count) != 0) return;
  result_.get();
  std::exchange(then_, nullptr)();
}

}  // namespace throng::proto
