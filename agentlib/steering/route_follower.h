#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// Within this distance of a gate, a person turns towards the next gate if the way is clear.
inline constexpr float turning_distance = 0.8F;
/// The clearance from corners that a line of sight needs in order to count as walkable.
inline constexpr float corner_margin = 0.1F;
/// The length of one step in metres. Gaining less than this does not count as progress.
inline constexpr float step_length = 0.5F;

/// True if the level has standing room at the body's position, at about the body's height.
bool can_step_onto(Level level, const Body& body, const city::Atlas& atlas);

/// Follows a route for one steering update. It advances the person's `leg` and records progress.
class RouteFollower {
 public:
  RouteFollower(Person& person, const city::PackedRoute& route, const Body& body,
                const SteeringContext& context)
      : person_(person), route_(route), body_(body), context_(context) {}

  /// Advances past the gates that the person has passed, and returns a point to walk towards.
  Vec2 choose_aim();

  /// The level that the person should be on. It is valid after `choose_aim`.
  Level level() const { return level_; }
  bool is_on_last_leg() const { return person_.leg + 1 == route_.waypoints.size(); }
  /// Whether the person is within a step of the route's end, and sees it.
  bool is_at_end() const;
  /// Walks to the aim, and onto the level that the person should be on.
  Steering walk(Vec2 aim, float desired_speed, float max_ticks = max_steering_interval) const;
  float distance_to_gate() const { return gate_.distance_to(position_); }
  bool can_see(Vec2 point) const { return walls().is_clear({position_, point}); }
  /// Returns true once for each period in which the person has got no closer to the waypoint.
  bool has_stalled();

 private:
  const city::WallGrid& walls() const { return context_.atlas.walls(level_); }
  void regain_level();
  bool is_near_level_change() const;
  Vec2 target_in(const Segment& gate, std::size_t index) const;
  /// A person who makes no progress may be looking through a gap too narrow for their body.
  bool is_held_up() const { return context_.tick > person_.progress_at + 3 * ticks_per_second; }
  bool can_head_for(Vec2 target) const;
  bool has_passed_gate() const;
  Vec2 way_back_to_route() const;

  Person& person_;
  const city::PackedRoute& route_;
  const Body& body_;
  Vec2 position_ = body_.position;
  Level level_ = body_.level;
  /// The gate of the current waypoint. It is valid after `choose_aim`.
  Segment gate_;
  const SteeringContext& context_;
};

/// The leg at which a person at that position can join the route, or nothing if no leg is near and
/// in sight.
std::optional<std::uint32_t> leg_to_join(const city::PackedRoute& route, Position at,
                                         const city::Atlas& atlas);

}  // namespace throng::agentlib
