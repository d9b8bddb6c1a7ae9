#pragma once

#include "agentlib/bodies.h"
#include "city/model/congestion.h"

namespace throng::agentlib {

/// The cells where several people are together and get on slowly, in order of row and column. The
/// slots must be those of whole rows.
std::vector<city::Jam> find_jams(const Bodies& bodies, Slot first_slot, Slot end_slot);

}  // namespace throng::agentlib
