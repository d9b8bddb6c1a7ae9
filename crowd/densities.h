#pragma once

#include "agentlib/bodies.h"
#include "city/model/congestion.h"

namespace throng::crowd {

/// The cells where several people are together and get on slowly, in order of level, row and
/// column.
std::vector<city::Jam> find_jams(const agentlib::Bodies& bodies);

}  // namespace throng::crowd
