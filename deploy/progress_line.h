#pragma once

#include <string_view>

#include "city/compile/compile.h"

namespace throng::deploy {

/// One line of standard error that is rewritten as work goes on. It shows only on a terminal.
void show_progress(std::string_view text);
void clear_progress();
bool is_progress_shown();

/// Shows how far the compiling of a city has got.
city::CompileProgress compile_progress();

}  // namespace throng::deploy
