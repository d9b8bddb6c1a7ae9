#include "deploy/launcher/processes.h"

#include <sys/wait.h>

#include <csignal>
#include <thread>
#include <utility>

namespace throng::deploy {
namespace {

/// SIGTERM is tried first, because after SIGKILL mpirun leaves its shared memory and files behind.
void end_mpirun(pid_t mpirun) {
  kill(mpirun, SIGTERM);
  kill(mpirun, SIGCONT);
  for (int attempts_left = 300; attempts_left > 0; --attempts_left) {
    if (waitpid(mpirun, nullptr, WNOHANG) != 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  kill(mpirun, SIGKILL);
  wait_for_child(mpirun, 0);
}

}  // namespace

void Processes::start(const std::string& name, std::vector<std::string> arguments,
                      const Path& program) {
  // Ctrl-C does not reach the child, so the launcher can end the run cleanly.
  running_[name] = start_child(program, std::move(arguments), SIGKILL);
}

void Processes::start_mpirun(const std::string& name, const std::vector<std::string>& command) {
  running_[name] = mpirun_ =
      start_child(command.front(), {command.begin() + 1, command.end()}, SIGTERM);
}

void Processes::signal(const std::string& name, int signal) const {
  if (const auto found = running_.find(name); found != running_.end()) kill(found->second, signal);
}

std::optional<Processes::Exit> Processes::reap() {
  for (const auto& [name, pid] : running_) {
    int status = 0;
    if (waitpid(pid, &status, WNOHANG) != pid) continue;
    Exit ended{name, WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status)};
    running_.erase(ended.name);
    return ended;
  }
  return std::nullopt;
}

std::string Processes::find_stopped() const {
  for (const auto& [name, pid] : running_) {
    siginfo_t state{};
    if (waitid(P_PID, pid, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 && state.si_pid == pid)
      return name;
  }
  return "";
}

void Processes::kill_all() {
  // All children are stopped first, so that none reports the loss of another.
  for (const auto& [name, pid] : running_) {
    kill(pid, SIGSTOP);
  }
  std::vector<pid_t> stopped;
  for (const auto& [name, pid] : std::exchange(running_, {})) {
    if (WIFSTOPPED(wait_for_child(pid, WUNTRACED))) stopped.push_back(pid);
  }
  if (const pid_t mpirun = std::exchange(mpirun_, 0); std::erase(stopped, mpirun) > 0)
    end_mpirun(mpirun);
  for (const pid_t pid : stopped) {
    kill(pid, SIGKILL);
    wait_for_child(pid, 0);
  }
}

}  // namespace throng::deploy
