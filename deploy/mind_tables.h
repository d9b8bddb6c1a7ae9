// What a scenario and the options say about minds.
#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

void add_stock_minds(proto::RunSpec& run);

/// From a part's file or a folder of them. Throws InputError.
void add_mind_parts(const Path& file_or_folder, proto::RunSpec& run);

/// With the parts that lie beside it. Returns what it holds. Throws InputError.
std::string check_mind_file(const Path& path);

/// The keys `mind`, `attributes`, `think_every` and `schedule`.
void read_mind_keys(const TomlTable& table, proto::Settings& settings);

/// Call once all of a run is known. It lists the buildings that stand from the start, and throws
/// InputError for a mind that cannot be put together, or that a building asks for in vain.
void link_minds_and_buildings(proto::RunSpec& run);

}  // namespace throng::deploy
