// Reads the parts of a scenario that concern objects.
#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// Adds the kind in a file, or those in each `.toml` file of a folder. Throws InputError.
void add_kinds(const Path& file_or_folder, proto::RunSpec& run);

/// Returns whether a file describes an object kind rather than a scenario.
bool is_object_file(const Path& path);

/// Returns a short summary of the file. Throws InputError.
std::string check_object_file(const Path& path);

void read_object(const TomlValue& value, proto::RunSpec& run);
void read_wire(const TomlValue& value, proto::RunSpec& run);

}  // namespace throng::deploy
