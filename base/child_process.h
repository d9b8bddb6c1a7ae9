#pragma once

#include <sys/types.h>

#include <vector>

#include "base/files.h"

namespace throng::inline base {

Path this_program();

/// Starts a program, which is looked for on the PATH if it has no slash. Ctrl-C does not reach it,
/// and it gets `last_signal` when this process ends. If it cannot be run, it exits with status 127.
/// What it prints goes to the file `output`, if there is one.
pid_t start_child(const Path& program, std::vector<std::string> arguments, int last_signal,
                  const Path& output = {});

/// Returns its status. That and `options` are those of waitpid(2).
int wait_for_child(pid_t child, int options);

}  // namespace throng::inline base
