// Describes a person's mind in the lines of an answer.
#pragma once

#include <string>
#include <vector>

#include "proto/mind.pb.h"

namespace throng::rbbs {

/// Says which demons act and why, and how the last vote went.
std::vector<std::string> explain_mind(const proto::Mind& mind);

/// Lists the mind's attributes, places, goods and variables.
std::vector<std::string> describe_mind(const proto::Mind& mind);

}  // namespace throng::rbbs
