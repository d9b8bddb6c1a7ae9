#pragma once

#include "agentlib/hazard.h"
#include "agentlib/steering.h"

namespace throng::agentlib {

/// The steering that overrides the person's own for this tick, or nothing if traffic does not
/// affect the person. `near` holds indices into `hazards`, in ascending order.
std::optional<Steering> mind_traffic(Person& person, const Body& body,
                                     std::span<const Hazard> hazards,
                                     std::span<const std::uint32_t> near,
                                     const Surroundings& around);

/// Steers a person who is on a detour around a vehicle. Returns nothing once the detour has ended.
std::optional<Steering> follow_detour(Person& person, const Body& body, const Surroundings& around);

/// Whether a step ends outside the vehicle's clearance, or at least no nearer than it began.
bool keeps_clear_of(const Oblong& vehicle, Vec2 from, Vec2 step);

/// Limits a step so that the body stays out of a vehicle. It slides along where `walls` allow.
Vec2 step_clear_of(const Oblong& vehicle, Vec2 from, Vec2 step, const city::WallGrid* walls);

}  // namespace throng::agentlib
