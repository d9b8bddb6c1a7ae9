#pragma once

#include <string>

#include "base/files.h"

namespace throng::deploy {

/// Takes a map, compiled city or scenario through all of a run's set-up, in this process, and says
/// what it holds. Throws the InputError that `throng run` would end with.
std::string check_input(const Path& input);

}  // namespace throng::deploy
