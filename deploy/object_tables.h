// The parts of a scenario that are about objects.
#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// Adds the kind in a file, or those in each `.toml` file of a folder. Throws InputError.
void add_kinds(const Path& file_or_folder, proto::RunSpec& run);

/// Whether a file describes a kind of object, rather than a scenario.
bool is_object_file(const Path& path);

/// Returns what it holds, in a few words. Throws InputError.
std::string check_object_file(const Path& path);

void read_object(const TomlValue& value, proto::RunSpec& run);
void read_wire(const TomlValue& value, proto::RunSpec& run);

/// Adds one for the `at` of that table, or else for the start.
proto::ObjectCommand& schedule_command(const TomlValue& value, std::optional<TomlValue> at,
                                       proto::RunSpec& run);

}  // namespace throng::deploy
