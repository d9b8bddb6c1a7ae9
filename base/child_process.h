#pragma once

#include <sys/types.h>

#include <vector>

#include "base/files.h"

namespace throng::inline base {

Path this_program();

/// Starts a program, searching the PATH if the name has no slash. The child ignores the terminal's
/// Ctrl-C, gets `death_signal` when this process ends, and exits with status 127 if it cannot be
/// run. If `output` is given, the child's stdout and stderr go to that file.
pid_t start_child(const Path& program, std::vector<std::string> arguments, int death_signal,
                  const Path& output = {});
/// The same, with the child's stdout and stderr going to open files.
pid_t start_child(const Path& program, std::vector<std::string> arguments, int death_signal,
                  const File& output, const File& errors);

/// Returns the child's status. The status and `options` are as in waitpid(2).
int wait_for_child(pid_t child, int options);

}  // namespace throng::inline base
