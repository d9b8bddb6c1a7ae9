#include "base/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"

namespace throng::inline base {

namespace {

bool redirect_output(int output, int errors) {
  return dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0;
}

/// The child calls `prepare`, which returns whether it has succeeded.
pid_t fork_and_execute(const Path& program, std::vector<std::string> arguments, int death_signal,
                       const auto& prepare) {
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
    if (!prepare()) _exit(cannot_be_run);
    prctl(PR_SET_PDEATHSIG, death_signal);
    if (getppid() == parent) execvp(program.c_str(), argv.data());
    _exit(cannot_be_run);
  }
  return child;
}

}  // namespace

Path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

pid_t start_child(const Path& program, std::vector<std::string> arguments, int death_signal,
                  const Path& output) {
  return fork_and_execute(program, std::move(arguments), death_signal, [&] {
    if (output.empty()) return true;
    const int file = open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return redirect_output(file, file);
  });
}

pid_t start_child(const Path& program, std::vector<std::string> arguments, int death_signal,
                  const File& output, const File& errors) {
  return fork_and_execute(program, std::move(arguments), death_signal, [&] {
    return redirect_output(output.descriptor(), errors.descriptor());
  });
}

int wait_for_child(pid_t child, int options) {
  int status = 0;
  while (waitpid(child, &status, options) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace throng::inline base
