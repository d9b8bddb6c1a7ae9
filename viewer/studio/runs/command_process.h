#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "base/files.h"

namespace throng::studio {

/// A `throng` command that runs as a child process. It is terminated when this object is destroyed,
/// or when the studio exits for any reason.
class CommandProcess {
 public:
  /// The command's output is written to the file `output`.
  CommandProcess(std::vector<std::string> arguments, Path output);
  CommandProcess(const CommandProcess&) = delete;
  CommandProcess& operator=(const CommandProcess&) = delete;
  ~CommandProcess();

  void terminate();
  /// Returns the exit status, or nullopt while the command is running.
  std::optional<int> status();
  /// Returns what the command has printed, without the `throng: ` prefix of its lines.
  std::string output_text() const;

 private:
  Path output_;
  pid_t pid_;
  bool is_terminating_ = false;
  std::optional<int> status_;
};

}  // namespace throng::studio
