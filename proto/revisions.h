#pragma once

#include <string_view>

#include "proto/revisions.pb.h"

namespace throng::proto {

/// A revision's refusal has these words if the files are sound, and a new run would take them.
inline constexpr std::string_view only_a_restart = "only a restart";

}  // namespace throng::proto
