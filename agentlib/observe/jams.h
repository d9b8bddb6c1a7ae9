#pragma once

#include "agentlib/motion/bodies.h"
#include "city/model/routes/congestion.h"

namespace throng::agentlib {

/// The cells in which several people are moving slowly, sorted by row and column. The range of
/// slots must cover whole rows.
std::vector<city::Jam> find_jams(const Bodies& bodies, Slot first_slot, Slot end_slot);

}  // namespace throng::agentlib
