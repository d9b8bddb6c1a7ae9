// Refuses a number of people that could never be placed, before any time or memory goes into them.
// Each function throws InputError.
#pragma once

#include "crowd/model/crowd_context.h"

namespace throng::crowd {

/// Counts those who have left too, because their ids are never reused.
void require_unused_ids(std::uint64_t count, const CrowdContext& context);

/// For people who wait for room to appear on that many square metres, and come over that many
/// ticks.
void require_room(std::uint64_t count, double area, double ticks = 0);

/// The same for new people of a crowd, who appear at `place` or else where `spawn_spec` says.
void require_room(std::uint64_t count, const SpawnSpec& spawn_spec, PlaceId place, double ticks,
                  const city::City& city);

}  // namespace throng::crowd
