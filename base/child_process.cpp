#include "base/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"

namespace throng::inline base {

Path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

pid_t start_child(const Path& program, std::vector<std::string> arguments, int death_signal,
                  const Path& output) {
  constexpr int cannot_be_run = 127;
  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& text) { return text.data(); });

  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0)
    throw Failure("cannot start {}: {}", program.string(), std::generic_category().message(errno));
  if (child == 0) {
    setsid();
    if (!output.empty()) {
      const int file = open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
      if (dup2(file, STDOUT_FILENO) < 0 || dup2(file, STDERR_FILENO) < 0) _exit(cannot_be_run);
    }
    prctl(PR_SET_PDEATHSIG, death_signal);
    if (getppid() == parent) execvp(program.c_str(), argv.data());
    _exit(cannot_be_run);
  }
  return child;
}

int wait_for_child(pid_t child, int options) {
  int status = 0;
  while (waitpid(child, &status, options) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace throng::inline base
