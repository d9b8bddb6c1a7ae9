#include "smartobjects/service/external_programs.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/child_process.h"

namespace throng::smartobjects {
namespace {

constexpr std::int64_t max_output_at_once = 1 << 20;
constexpr std::int64_t output_per_tick = 1 << 10;

/// The child leads its own session, so killing its process group also kills its children.
void kill_program(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  wait_for_child(child, 0);
}

}  // namespace

ExternalPrograms::~ExternalPrograms() {
  for (const auto& [key, child] : running_) {
    kill_program(child);
  }
}

void ExternalPrograms::call(const Outbox::ProgramCall& call) {
  constexpr std::size_t max_running = 16;
  if (std::ranges::count(allowed_, call.program) == 0)
    throw InputError("{0} is not allowed; to let it run, give --allow-program {0}", call.program);
  std::erase_if(running_,
                [](const auto& entry) { return waitpid(entry.second, nullptr, WNOHANG) != 0; });
  const std::pair key{call.object, call.program};
  if (!call.arguments) {
    while (const auto entry = running_.extract(key)) {
      kill_program(entry.mapped());
    }
    return;
  }
  if (running_.size() >= max_running)
    throw InputError("{} is not started, since {} programs are running", call.program, max_running);
  std::shared_ptr<OutputAllowance>& allowance = output_allowances_[call.program];
  if (!allowance) allowance = std::make_shared<OutputAllowance>(max_output_at_once);
  const File output = open_relay(STDOUT_FILENO, allowance);
  const File errors = open_relay(STDERR_FILENO, allowance);
  running_.emplace(key, start_child(call.program, *call.arguments, SIGKILL, output, errors));
}

std::vector<std::string> ExternalPrograms::limit_output() {
  std::vector<std::string> killed;
  for (const auto& entry : output_allowances_) {
    OutputAllowance& allowance = *entry.second;
    if (std::int64_t left = allowance; left >= 0) {
      // This fails only if a relay has just taken some, which the next tick sees.
      allowance.compare_exchange_strong(left, std::min(left + output_per_tick, max_output_at_once));
      continue;
    }
    std::erase_if(running_, [&](const auto& running) {
      if (running.first.second != entry.first) return false;
      kill_program(running.second);
      return true;
    });
    allowance = 0;
    killed.push_back(entry.first);
  }
  return killed;
}

}  // namespace throng::smartobjects
