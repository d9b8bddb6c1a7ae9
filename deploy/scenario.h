#pragma once

#include "deploy/run_options.h"

namespace throng::deploy {

/// Reads a scenario's text. `path` names it in errors, and its own paths are relative to that.
/// Throws InputError with the file, the line and the cause.
RunSettings parse_scenario(std::string_view bytes, const Path& path);

/// The settings for a map, a compiled city or a scenario, or with an empty path the built-in town,
/// with the options laid over them.
RunSettings settings_for(const Path& input, const GivenOptions& options);

}  // namespace throng::deploy
