#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/child_process.h"

namespace throng::deploy {

/// The child processes of a cluster. No child outlives this object or this process.
class Processes {
 public:
  struct Exit {
    std::string name;
    /// The status as a shell reports it: 128 + N for signal N. mpirun does the same for a rank.
    int status = 0;

    /// Returns 0 unless a signal ended the process.
    int signal() const { return status > 128 ? status - 128 : 0; }
  };

  Processes() = default;
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  ~Processes() { kill_all(); }

  void start(const std::string& name, std::vector<std::string> arguments,
             const Path& program = this_program());
  void start_mpirun(const std::string& name, const std::vector<std::string>& command);
  void signal(const std::string& name, int signal) const;
  /// Returns one process that has exited, if there is any.
  std::optional<Exit> reap();
  /// Returns the name of a process that a signal has stopped, or an empty string.
  std::string find_stopped() const;
  /// Blocks until all children are gone.
  void kill_all();
  bool empty() const { return running_.empty(); }

 private:
  std::map<std::string, pid_t> running_;
  pid_t mpirun_ = 0;
};

}  // namespace throng::deploy
