#pragma once

#include "base/files.h"
#include "proto/run.pb.h"

namespace throng::migration {

/// Converts CROWD's part of a checkpoint of 0.1 to sections.
std::string upgrade_crowd_state(std::string_view bytes, const proto::RunSpec& spec,
                                const Path& city_file);

}  // namespace throng::migration
