#pragma once

// The viewer and the ranks are separate executables, so that a server needs no OpenGL, and a single
// rank needs no MPI.

#include "deploy/scenario/hosts.h"

namespace throng::deploy {

/// Returns the path of `throng-view` or `throng-studio`. Throws if that is not installed.
std::string viewer_program(std::string_view command);
/// Replaces this process with that program.
[[noreturn]] void exec_viewer(std::string_view command, std::vector<char*> arguments);

/// Returns the command that starts the ranks on the given hosts. If those are all this machine, no
/// other machine or user can connect to mpirun.
std::vector<std::string> mpirun_command(const std::vector<Host>& placement,
                                        const std::string& endpoint);

/// Execs `throng-rank` if mpirun or srun has started this process as one of several.
void exec_rank_if_under_mpi(const std::string& connect, const std::string& key);

}  // namespace throng::deploy
