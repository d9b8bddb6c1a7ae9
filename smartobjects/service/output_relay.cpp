#include "smartobjects/service/output_relay.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/error.h"

namespace throng::smartobjects {
namespace {

void relay(const File& pipe, int target, OutputAllowance& allowance) {
  // No call below is interrupted, and a target that is closed ends only this thread.
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t count = read(pipe.descriptor(), buffer.data(), buffer.size());
    if (count <= 0 || allowance.fetch_sub(count) < count) return;
    if (write(target, buffer.data(), static_cast<std::size_t>(count)) < 0) return;
  }
}

}  // namespace

File open_relay(int target, std::shared_ptr<OutputAllowance> allowance) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Failure("cannot open a pipe: {}", std::generic_category().message(errno));
  File writer = File::adopt("a pipe", ends[1]);
  // Nobody waits for the thread, because a target that is not being read can block it for ever.
  std::thread([target, reader = File::adopt("a pipe", ends[0]), left = std::move(allowance)] {
    relay(reader, target, *left);
  }).detach();
  return writer;
}

}  // namespace throng::smartobjects
