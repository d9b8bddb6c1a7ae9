#include "viewer/studio/runs/command_process.h"

#include <sys/wait.h>

#include <csignal>
#include <utility>

#include "base/child_process.h"
#include "base/error.h"
#include "base/text.h"

namespace throng::studio {

CommandProcess::CommandProcess(std::vector<std::string> arguments, Path output)
    : output_(std::move(output)),
      pid_(start_child(this_program().replace_filename("throng"), std::move(arguments), SIGTERM,
                       output_)) {}

CommandProcess::~CommandProcess() {
  terminate();
  if (!status_) wait_for_child(pid_, 0);
}

void CommandProcess::terminate() {
  if (!status_ && !std::exchange(is_terminating_, true)) kill(pid_, SIGTERM);
}

std::optional<int> CommandProcess::status() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  return status_;
}

std::string CommandProcess::output_text() const {
  constexpr std::string_view name = "throng: ";
  const std::string output = size_or_zero(output_) > 0 ? to_valid_utf8(read_file(output_)) : "";
  std::string words;
  for (const std::string_view line : split(output, '\n')) {
    words += fmt::format("{}\n", line.substr(line.starts_with(name) ? name.size() : 0));
  }
  return std::string(trim(words));
}

}  // namespace throng::studio
