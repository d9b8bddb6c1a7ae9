#pragma once

#include "crowd/model/crowd_context.h"

namespace throng::crowd {

/// Stops a person where they are, unless that is in other people's way or unsafe: in a doorway, on
/// steps, in the road or on closed ground. They then walk to the nearest spot that is better.
void stop_out_of_the_way(PersonId person, const CrowdContext& context);

}  // namespace throng::crowd
