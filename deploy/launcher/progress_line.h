#pragma once

#include <string_view>

#include "city/compile/compile.h"

namespace throng::deploy {

/// Rewrites one status line on standard error. The line is shown only on a terminal.
void show_progress(std::string_view text);
void clear_progress();

/// Returns a callback that shows the progress of compiling a city.
city::CompileProgress compile_progress();

}  // namespace throng::deploy
