#include "deploy/processes.h"

#include <sys/wait.h>

#include <csignal>
#include <utility>

#include "base/child_process.h"

namespace throng::deploy {
void Processes::start(const std::string& name, std::vector<std::string> arguments) {
  // Ctrl-C does not reach it, so the launcher can end the run in good order.
  running_[name] = start_child(this_program(), std::move(arguments), SIGKILL);
}

void Processes::signal(const std::string& name, int signal) const {
  if (const auto found = running_.find(name); found != running_.end()) kill(found->second, signal);
}

std::optional<Processes::Exit> Processes::reap() {
  for (const auto& [name, pid] : running_) {
    Exit ended{name};
    if (waitpid(pid, &ended.status, WNOHANG) != pid) continue;
    running_.erase(ended.name);
    return ended;
  }
  return std::nullopt;
}

std::vector<Processes::Exit> Processes::kill_all() {
  // All are stopped first, so that none lives to complain that another has gone.
  for (const auto& [name, pid] : running_) {
    kill(pid, SIGSTOP);
  }
  std::vector<Exit> ended;
  std::vector<pid_t> stopped;
  for (const auto& [name, pid] : std::exchange(running_, {})) {
    const int status = wait_for_child(pid, WUNTRACED);
    if (WIFSTOPPED(status)) {
      stopped.push_back(pid);
    } else {
      ended.push_back({name, status});
    }
  }
  for (const pid_t pid : stopped) {
    kill(pid, SIGKILL);
    wait_for_child(pid, 0);
  }
  return ended;
}

}  // namespace throng::deploy
