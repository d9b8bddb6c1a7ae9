#pragma once

// How `throng` hands a world with several ranks over to `throng-rank`.

#include "deploy/scenario/hosts.h"

namespace throng::deploy {

/// Returns the mpirun arguments that start the ranks on the given hosts.
std::vector<std::string> mpirun_arguments(const std::vector<Host>& placement,
                                          const std::string& endpoint);

/// Execs `throng-rank` if mpirun or srun has started this process as one of several.
void exec_rank_if_under_mpi(const std::string& connect, const std::string& key);

}  // namespace throng::deploy
