// Reads the parts of a scenario and of the options that concern minds.
#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

void add_stock_minds(proto::RunSpec& run);

/// Adds the mind part in a file, or all parts in a folder. Throws InputError.
void add_mind_parts(const Path& file_or_folder, proto::RunSpec& run);

/// Checks a file together with the parts in its folder, and returns a summary. Throws InputError.
std::string check_mind_file(const Path& path);

/// Reads the keys `mind`, `attributes`, `think_every` and `schedule`.
void read_mind_keys(const TomlTable& table, proto::Settings& settings);

/// Call this once the run's spec is complete. Lists the buildings that exist from the start. Throws
/// InputError if a mind cannot be assembled, or if a building names an unknown blueprint.
void link_minds_and_buildings(proto::RunSpec& run);

}  // namespace throng::deploy
