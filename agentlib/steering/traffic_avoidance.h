#pragma once

#include "agentlib/interaction/hazard.h"
#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// The steering that overrides the person's own for this tick, or nothing if traffic does not
/// affect the person. `near` holds indices into `hazards`, in ascending order.
std::optional<Steering> avoid_traffic(Person& person, const Body& body,
                                      std::span<const Hazard> hazards,
                                      std::span<const std::uint32_t> near,
                                      const SteeringContext& context);

/// Steers a person who is on a detour around a vehicle. Returns nothing once the detour has ended.
std::optional<Steering> follow_detour(Person& person, const Body& body,
                                      const SteeringContext& context);

/// Whether a step ends outside the vehicle's clearance, or at least no nearer than it began.
bool keeps_clear_of(const OrientedBox& vehicle, Vec2 from, Vec2 step);

/// Limits a step so that the body stays out of a vehicle. It slides along where `walls` allow.
Vec2 step_clear_of(const OrientedBox& vehicle, Vec2 from, Vec2 step, const city::WallGrid* walls);

}  // namespace throng::agentlib
