#include "deploy/processes.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "base/error.h"

namespace throng::deploy {
namespace {

int wait_for(pid_t pid, int options) {
  int status = 0;
  while (waitpid(pid, &status, options) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

void Processes::start(const std::string& name, std::vector<std::string> arguments) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<char*> argv{program.data()};
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);

  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw Failure("cannot start {}: {}", name, std::generic_category().message(errno));
  if (child == 0) {
    // A session of its own keeps Ctrl-C from it, so that the launcher can end the run in good
    // order.
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) execv(program.c_str(), argv.data());
    _exit(exit_failure);
  }
  running_[name] = child;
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
    const int status = wait_for(pid, WUNTRACED);
    if (WIFSTOPPED(status)) {
      stopped.push_back(pid);
    } else {
      ended.push_back({name, status});
    }
  }
  for (const pid_t pid : stopped) {
    kill(pid, SIGKILL);
    wait_for(pid, 0);
  }
  return ended;
}

}  // namespace throng::deploy
