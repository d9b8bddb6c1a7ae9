// `throng-rank`: one rank of a world that runs under MPI. It is a separate executable so that a
// single rank needs no MPI. `throng serve world` execs it with the arguments `connect=...` and
// `key=...`.

#include <sys/prctl.h>

#include <csignal>
#include <span>

#include "agentlib/shards/shard_rpc.h"
#include "base/threads.h"
#include "deploy/world/mpi_ranks.h"
#include "deploy/world/world.h"
#include "proto/service/bad_state.h"
#include "proto/service/launcher_protocol.h"
#include "proto/transport/discovery.h"

namespace throng::deploy {
namespace {

std::string value_of(std::string_view prefix, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return "";
}

void serve_as_other_rank(MpiRanks& ranks,
                         const std::function<proto::Address()>& find_controller) try {
  agentlib::serve_lead_rank(ranks);
} catch (const std::exception& error) {
  std::optional<proto::Address> controller;
  try {
    controller = find_controller();
  } catch (const InputError&) {  // NOLINT(*-empty-catch): only the lead's host must have the key
  }
  if (controller) proto::report_bad_state(*controller, error);
  throw;
}

void run_rank(std::span<char*> arguments) {
  // An mpirun that gets SIGKILL cannot end its ranks, so each rank dies with its parent.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  MpiRanks ranks;
  const auto own_threads = [&](unsigned requested) {
    return requested > 0 ? requested : ranks.own_cores();
  };
  const auto find_controller = [&] {
    return proto::find_address(value_of("connect=", arguments), value_of("key=", arguments));
  };
  if (ranks.own() != agentlib::lead_rank) {
    with_threads(own_threads(from_bytes<unsigned>(ranks.receive(agentlib::lead_rank))),
                 [&] { serve_as_other_rank(ranks, find_controller); });
    return ranks.finalize();
  }
  const auto agree_on_threads = [&](unsigned requested) {
    for (agentlib::Rank rank = 1; rank < ranks.count(); ++rank) {
      ranks.send(rank, to_bytes(requested));
    }
    return own_threads(requested);
  };
  run_world(find_controller(), {&ranks, agree_on_threads});
  ranks.finalize();
}

}  // namespace
}  // namespace throng::deploy

int main(int argc, char** argv) try {
  throng::deploy::run_rank({argv, static_cast<std::size_t>(argc)});
  return 0;
} catch (const std::exception& error) {
  return throng::proto::report_process_failure(error);
}
