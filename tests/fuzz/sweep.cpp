#include "tests/fuzz/sweep.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iostream>

#include "tests/fuzz/sample_runs.h"

namespace throng::tests {
namespace {

/// A sanitiser ends a process with a lower status.
constexpr int exit_refused = 9;

/// An input takes a hundredth of either limit, or a tenth of the time under a sanitiser.
void limit_resources() {
  constexpr rlim_t processor_seconds = 10;
  constexpr rlim_t extra_bytes = 1 << 30;
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  for (const auto& [resource, most] : {std::pair{RLIMIT_CPU, processor_seconds},
                                       {RLIMIT_AS, pages * getpagesize() + extra_bytes},
                                       {RLIMIT_CORE, 0}}) {
    const rlimit limit{most, most + (resource == RLIMIT_CPU ? 1 : 0)};
    setrlimit(resource, &limit);
  }
}

[[noreturn]] void run_in_child(const FuzzTarget& target, const std::string& input,
                               const Path& log) {
  // The parent deletes this folder, even after a crash.
  setenv("TMPDIR", log.parent_path().c_str(), 1);
  dup2(creat(log.c_str(), S_IRUSR | S_IWUSR), STDERR_FILENO);
  limit_resources();
  try {
    target.run(input);
  } catch (const std::exception& error) {
    std::cerr << error.what();
    _exit(dynamic_cast<const InputError*>(&error) != nullptr ? exit_refused : exit_failure);
  }
  _exit(0);
}

}  // namespace

std::vector<Forgery> forge_seeds(const FuzzTarget& target, std::size_t values, Seed seed) {
  Forger forger;
  for (const std::string& input : target.seeds()) {
    target.add_values(forger, input);
  }
  return forger.forge(values, Random(seed, 0, 0, "forgery"));
}

Trial try_input(const FuzzTarget& target, const std::string& input) {
  const ScratchRun scratch;
  const Path log = scratch.files.directory / "log";
  const pid_t child = fork();
  if (child == 0) run_in_child(target, input, log);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) throw Failure("cannot run an input");
  if (status == 0) return {};
  if (WIFSIGNALED(status))
    return {Trial::Outcome::fault,
            fmt::format("SIG{} {}", sigabbrev_np(WTERMSIG(status)), read_file(log))};
  return {WEXITSTATUS(status) == exit_refused ? Trial::Outcome::refused : Trial::Outcome::fault,
          read_file(log)};
}

}  // namespace throng::tests
