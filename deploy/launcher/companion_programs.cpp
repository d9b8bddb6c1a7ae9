#include "deploy/launcher/companion_programs.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/child_process.h"
#include "base/error.h"
#include "base/text.h"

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

std::vector<std::string> mpirun_arguments(const std::vector<Host>& placement,
                                          const std::string& endpoint) {
  std::vector<std::string> hosts;
  std::uint32_t ranks = 0;
  for (const Host& host : placement) {
    hosts.push_back(fmt::format("{}:{}", host.name, host.slots));
    ranks += host.slots;
  }
  std::vector<std::string> arguments{
      "-n", std::to_string(ranks), "--host", fmt::format("{}", fmt::join(hosts, ",")), "--stdin",
      "none", "--oversubscribe", "--bind-to", "none",
      // Failing ranks print their own errors, and are killed without a grace period.
      "--mca", "orte_execute_quiet", "1", "--mca", "odls_base_sigkill_timeout", "0"};
  if (geteuid() == 0) arguments.emplace_back("--allow-run-as-root");
  arguments.insert(arguments.end(), {rank_program(), "connect=" + endpoint});
  return arguments;
}

void exec_rank_if_under_mpi(const std::string& connect, const std::string& key) {
  const auto is_above_one = [](const char* variable) {
    const char* size = secure_getenv(variable);
    return size != nullptr && parse_number(size) > 1;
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
