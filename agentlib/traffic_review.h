#pragma once

#include "agentlib/hazard.h"
#include "agentlib/steering.h"

namespace throng::agentlib {

/// What somebody does about traffic in this tick, instead of what they had chosen. Nothing if they
/// go on as they were. `near` are positions in `hazards`, in rising order.
std::optional<Steering> mind_traffic(Person& person, const Body& body,
                                     std::span<const Hazard> hazards,
                                     std::span<const std::uint32_t> near,
                                     const Surroundings& around);

/// For somebody who is on their way round a vehicle. Nothing once they are back on their own.
std::optional<Steering> follow_detour(Person& person, const Body& body, const Surroundings& around);

/// Whether a step takes a body no nearer to a vehicle than it may come, or than it is already.
bool keeps_clear_of(const Oblong& vehicle, Vec2 from, Vec2 step);

/// As much of a step as keeps a body out of a vehicle. It slides along, where `walls` let it.
Vec2 step_clear_of(const Oblong& vehicle, Vec2 from, Vec2 step, const city::WallGrid* walls);

}  // namespace throng::agentlib
