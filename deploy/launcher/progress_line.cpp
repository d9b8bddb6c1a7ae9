#include "deploy/launcher/progress_line.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace throng::deploy {

void show_progress(std::string_view text) {
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  // A line that wraps could not be rewritten.
  if (window.ws_col > 0) text = text.substr(0, window.ws_col - 1);
  std::cerr << fmt::format("\r{}\033[K", text) << std::flush;
}

void clear_progress() {
  show_progress("");
}

city::CompileProgress compile_progress() {
  return [](std::size_t done, std::size_t total) {
    const std::size_t percent = 100 * done / total;
    if (percent != 100 * (done - 1) / total)
      show_progress(fmt::format("Compiling the city: {}%", percent));
    if (done == total) clear_progress();
  };
}

}  // namespace throng::deploy
