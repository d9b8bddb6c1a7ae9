#include "viewer/platform/virtual_display.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/child_process.h"
#include "base/error.h"
#include "base/text.h"

namespace throng::viewer {

VirtualDisplay::VirtualDisplay(int width, int height) {
  // The server picks a free display number, and writes it to the pipe once it is ready.
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0)
    throw Failure("cannot make a pipe: {}", std::generic_category().message(errno));
  server_ = start_child("Xvfb",
                        {"-displayfd", std::to_string(ends[1]), "-nolisten", "tcp", "-noreset",
                         "-screen", "0", fmt::format("{}x{}x24", width, height)},
                        SIGTERM);
  close(ends[1]);
  std::string line;
  for (char letter = 0; read(ends[0], &letter, 1) == 1 && letter != '\n';) {
    line += letter;
  }
  close(ends[0]);
  if (const auto number = parse_number(line)) {
    number_ = static_cast<int>(*number);
    return;
  }
  wait_for_child(server_, 0);
  throw Failure("there is no display, and Xvfb cannot be started; install the package xvfb");
}

VirtualDisplay::~VirtualDisplay() {
  kill(server_, SIGTERM);
  wait_for_child(server_, 0);
}

}  // namespace throng::viewer
