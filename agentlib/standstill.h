#pragma once

// Judgements about somebody who is not getting on, which need to know more of others than their
// bodies. They are made in order, on the lead.

#include "agentlib/people.h"

namespace throng::agentlib {

/// Whether somebody has left a companion well behind, and stands where waiting hinders nobody.
bool should_wait(PersonId id, const People& people, Tick tick);

/// Why somebody outdoors who wants to move does not.
std::string explain_blockage(PersonId id, const People& people, const city::Atlas& atlas);

}  // namespace throng::agentlib
