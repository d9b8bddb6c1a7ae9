#pragma once

#include <string>

#include "base/files.h"

namespace throng::deploy {

/// Validates an input file, and returns a summary. A map, city or scenario goes through a run's
/// whole set-up in this process. Throws the InputError that `throng run` would end with.
std::string check_input(const Path& input);

}  // namespace throng::deploy
