#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "base/files.h"

namespace throng::studio {

/// A `throng` command that runs as a child process. It is terminated when this object is destroyed,
/// or when the studio exits for any reason.
class Job {
 public:
  /// The command's output is written to the file `output`.
  Job(std::vector<std::string> arguments, Path output);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  void ask_to_end();
  /// Returns the exit status, or nullopt while the command is running.
  std::optional<int> status();
  /// Returns what the command has printed, without the `throng: ` prefix of its lines.
  std::string said() const;

 private:
  Path output_;
  pid_t pid_;
  bool is_ending_ = false;
  std::optional<int> status_;
};

}  // namespace throng::studio
