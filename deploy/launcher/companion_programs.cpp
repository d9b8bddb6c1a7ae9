#include "deploy/launcher/companion_programs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "base/child_process.h"
#include "base/error.h"
#include "base/text.h"
#include "proto/transport/endpoint.h"

namespace throng::deploy {
namespace {

std::string installed_program(const std::string& name, std::string_view advice) {
  const Path program = this_program().replace_filename(name);
  if (access(program.c_str(), X_OK) != 0)
    throw Failure("{}: is not installed{}", program.string(), advice);
  return program;
}

std::string rank_program() {
  return installed_program("throng-rank", ", and several ranks need it");
}

/// Returns a variable's value, or an empty string.
std::string inherited(const char* variable) {
  const char* value = secure_getenv(variable);
  return value != nullptr ? value : "";
}

/// Returns the arguments of env(1) that start mpirun with ports on loopback only.
std::vector<std::string> private_mpirun() {
  const Path library = this_program().replace_filename("throng-mpirun.so");
  if (access(library.c_str(), R_OK) != 0)
    throw Failure("{}: is not installed, and several ranks need it", library.string());
  if (library.string().find_first_of(":;") != std::string::npos)
    throw Failure("{}: cannot be loaded from a path with a colon or a semicolon", library.string());
  const auto prepend = [](const char* variable, const Path& entry) {
    const std::string rest = inherited(variable);
    return fmt::format("{}={}{}{}", variable, entry.string(), rest.empty() ? "" : ":", rest);
  };
  // The folder is given apart, because a path in LD_PRELOAD cannot have spaces.
  return {prepend("LD_LIBRARY_PATH", library.parent_path()),
          prepend("LD_PRELOAD", library.filename()),
          // Under Open MPI 5, PMIx would choose an outward interface.
          "PMIX_MCA_ptl_base_if_include=lo", "mpirun",
          // The ranks go without the library, because the frame channel may be meant for others.
          "-x", "LD_PRELOAD=" + inherited("LD_PRELOAD")};
}

}  // namespace

std::string viewer_program(std::string_view command) {
  return installed_program("throng-" + std::string(command),
                           "; it is in the package throng-viewer");
}

void exec_viewer(std::string_view command, std::vector<char*> arguments) {
  std::string program = viewer_program(command);
  arguments.insert(arguments.begin(), program.data());
  arguments.push_back(nullptr);
  execv(program.c_str(), arguments.data());
  throw Failure("{}: cannot start the viewer: {}", program, std::generic_category().message(errno));
}

std::vector<std::string> mpirun_command(const std::vector<Host>& placement,
                                        const std::string& endpoint) {
  std::vector<std::string> hosts;
  std::uint32_t ranks = 0;
  bool is_one_machine = true;
  for (const Host& host : placement) {
    hosts.push_back(fmt::format("{}:{}", host.name, host.slots));
    ranks += host.slots;
    is_one_machine =
        is_one_machine && proto::is_this_machine(host.name.substr(host.name.rfind('@') + 1));
  }
  // mpirun would reach some of this machine's names through ssh.
  if (is_one_machine) hosts = {fmt::format("localhost:{}", ranks)};
  // hwloc would open every X display to look for graphics cards, and exit if one closed meanwhile.
  std::vector<std::string> command{"/usr/bin/env", "HWLOC_COMPONENTS=-gl"};
  std::ranges::copy(is_one_machine ? private_mpirun() : std::vector<std::string>{"mpirun"},
                    std::back_inserter(command));
  command.insert(command.end(),
                 {"-n", std::to_string(ranks), "--host", fmt::format("{}", fmt::join(hosts, ",")),
                  "--stdin", "none", "--oversubscribe", "--bind-to", "none",
                  // Failing ranks print their own errors, and are killed without a grace period.
                  "--mca", "orte_execute_quiet", "1", "--mca", "odls_base_sigkill_timeout", "0"});
  if (geteuid() == 0) command.emplace_back("--allow-run-as-root");
  command.insert(command.end(), {rank_program(), "connect=" + endpoint});
  return command;
}

void exec_rank_if_under_mpi(const std::string& connect, const std::string& key) {
  const auto is_above_one = [](const char* variable) {
    return parse_number(inherited(variable)) > 1;
  };
  // mpirun within a Slurm step inherits that step's variables.
  const bool is_under_mpirun = secure_getenv("OMPI_COMM_WORLD_SIZE") != nullptr;
  if (!(is_under_mpirun ? is_above_one("OMPI_COMM_WORLD_SIZE")
                        : is_above_one("SLURM_STEP_NUM_TASKS") || is_above_one("PMI_SIZE")))
    return;
  const std::string program = rank_program();
  execl(program.c_str(), program.c_str(), ("connect=" + connect).c_str(), ("key=" + key).c_str(),
        nullptr);
  throw Failure("{}: cannot be started: {}", program, std::generic_category().message(errno));
}

}  // namespace throng::deploy
