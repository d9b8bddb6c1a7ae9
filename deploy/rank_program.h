#pragma once

// How `throng` hands a world with several ranks over to `throng-rank`.

#include "deploy/hosts.h"

namespace throng::deploy {

/// The arguments of an mpirun that starts the ranks on those hosts.
std::vector<std::string> mpirun_arguments(const std::vector<Host>& placement,
                                          const std::string& endpoint);

/// If mpirun or srun has started this process as one of several, this does not return.
void become_rank_if_one(const std::string& connect, const std::string& key);

}  // namespace throng::deploy
