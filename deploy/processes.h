#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace throng::deploy {

/// The child processes of a cluster. None outlives this object, or this process.
class Processes {
 public:
  struct Exit {
    std::string name;
    /// As a shell gives it: 128 and the number for a signal. mpirun passes on a rank's so.
    int status = 0;

    /// Zero unless a signal ended it.
    int signal() const { return status > 128 ? status - 128 : 0; }
  };

  Processes() = default;
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  ~Processes() { kill_all(); }

  /// Runs this same program.
  void start(const std::string& name, std::vector<std::string> arguments);
  void start_mpirun(const std::string& name, std::vector<std::string> arguments);
  void signal(const std::string& name, int signal) const;
  /// A process that has ended, if there is one.
  std::optional<Exit> reap();
  /// The name of one that a signal has stopped, or nothing.
  std::string find_stopped() const;
  /// Returns once they are gone, with those that had ended by themselves.
  std::vector<Exit> kill_all();
  bool empty() const { return running_.empty(); }

 private:
  std::map<std::string, pid_t> running_;
  pid_t mpirun_ = 0;
};

}  // namespace throng::deploy
