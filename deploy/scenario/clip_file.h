#pragma once

#include "base/files.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// Reads keyframes into an unnamed clip. Throws InputError with the file and line.
proto::ClipSpec read_clip(const Path& path);

/// Returns whether a TOML file holds a clip rather than a scenario.
bool is_clip_file(const Path& path);

}  // namespace throng::deploy
