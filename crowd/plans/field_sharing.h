#pragma once

// Who can share a travel-time field with whom.

#include "crowd/plans/plan_executor.h"

namespace throng::crowd {

/// What the users of one field have in common.
struct FieldDestination {
  /// A field to a goal that is farther away would be mostly ground on which nobody queues. People
  /// then share a point that far along their way.
  static constexpr float max_goal_distance = 150;
  static constexpr float waypoint_distance = 40;

  std::string profile;
  bool is_step_free = false;
  /// One of these is set: a name for any of several places, one place, or a point on the way.
  std::string goal;
  PlaceId place;
  std::optional<Position> waypoint;

  bool operator==(const FieldDestination&) const = default;
  THRONG_FIELDS(profile, is_step_free, goal, place, waypoint);
};

/// A walking person, as far as fields are concerned.
struct FieldWalker {
  PersonId id;
  Position position;
  /// Has no waypoint, and may have no goal or place either.
  FieldDestination destination;
};

/// Returns nothing for a person who cannot use a field.
std::optional<FieldWalker> field_walker_of(PersonId id, Position position,
                                           const CrowdContext& context,
                                           const PlanExecutor& executor);

/// If the walker shares the destination, returns the leg at which the route goes on from there.
std::optional<std::uint32_t> leg_after(const FieldDestination& destination,
                                       const FieldWalker& walker, const CrowdContext& context);

/// The destination that the walker would share: their goal if it is near, or else a waypoint.
std::optional<FieldDestination> propose_destination(const FieldWalker& walker, bool is_waypoint,
                                                    const CrowdContext& context);

}  // namespace throng::crowd
