#pragma once

#include "deploy/scenario/run_options.h"

namespace throng::deploy {

/// Parses a scenario's text. `path` is used in errors, and as the base of relative paths. Throws
/// InputError with the file, the line and the cause.
RunSettings parse_scenario(std::string_view bytes, const Path& path);

/// Returns the settings for a map, a compiled city or a scenario, overridden by the options. An
/// empty path selects the built-in town.
RunSettings settings_for(const Path& input, const GivenOptions& options);

/// Reads keyframes into an unnamed clip. Throws InputError with the file and line.
proto::ClipSpec read_clip(const Path& path);

/// Returns whether a TOML file holds a clip rather than a scenario.
bool is_clip_file(const Path& path);

}  // namespace throng::deploy
