#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace throng::deploy {

/// Child processes that run this same program. None outlives this object, or this process.
class Processes {
 public:
  struct Exit {
    std::string name;
    /// As waitpid(2) gives it.
    int status = 0;
  };

  Processes() = default;
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  ~Processes() { kill_all(); }

  void start(const std::string& name, std::vector<std::string> arguments);
  void signal(const std::string& name, int signal) const;
  /// A process that has ended, if there is one.
  std::optional<Exit> reap();
  /// Returns once they are gone, with those that had ended by themselves.
  std::vector<Exit> kill_all();
  bool empty() const { return running_.empty(); }

 private:
  std::map<std::string, pid_t> running_;
};

}  // namespace throng::deploy
