#pragma once

#include <string_view>

#include "proto/revisions.pb.h"

namespace throng::proto {

/// The refusal of a revision contains this text if the files are valid but need a new run.
inline constexpr std::string_view restart_required_text = "only a restart";

}  // namespace throng::proto
