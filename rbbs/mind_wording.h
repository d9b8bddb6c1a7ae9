// A mind, in words.
#pragma once

#include <string>
#include <vector>

#include "proto/mind.pb.h"

namespace throng::rbbs {

/// Which demons act and why, and how the last vote went.
std::vector<std::string> explain_mind(const proto::Mind& mind);

/// Its attributes, and what they have and carry.
std::vector<std::string> describe_mind(const proto::Mind& mind);

}  // namespace throng::rbbs
