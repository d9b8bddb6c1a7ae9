#pragma once

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// This near a gate, a person turns for the next one if the way is clear.
inline constexpr float turning_distance = 0.8F;
/// How near a line of sight may pass a corner and still be walked.
inline constexpr float corner_margin = 0.1F;
/// Less than this is no progress.
inline constexpr float a_pace = 0.5F;

/// Only where the two levels both have ground, and at much the same height.
bool can_step_onto(Level level, const Body& body, const city::Atlas& atlas);

/// One person's look at their route. It moves their `leg` on, and notes their progress.
class RouteReview {
 public:
  RouteReview(Person& person, const city::PackedRoute& route, const Body& body,
              const Surroundings& around)
      : person_(person),
        route_(route),
        body_(body),
        position_(body.position),
        level_(body.level),
        around_(around) {}

  /// Moves on over the gates that are passed, and returns a point to walk towards.
  Vec2 choose_aim();

  /// After `choose_aim`, the level that they are to be on.
  Level level() const { return level_; }
  bool is_on_last_leg() const { return person_.leg + 1 == route_.waypoints.size(); }
  bool is_nearing_a_joint() const;
  float distance_to_gate() const { return gate_.distance_to(position_); }
  bool can_see(Vec2 point) const { return walls().is_clear({position_, point}); }
  /// True once for each stretch of time in which they have not gained on their waypoint.
  bool has_stalled();

 private:
  const city::WallGrid& walls() const { return around_.atlas.walls(level_); }
  void regain_level();
  Vec2 target_in(const Segment& gate, std::size_t index) const;
  bool is_held_up() const;
  bool can_head_for(Vec2 target) const;
  bool has_passed_gate() const;
  Vec2 way_back_to_route() const;

  Person& person_;
  const city::PackedRoute& route_;
  const Body& body_;
  Vec2 position_;
  Level level_;
  /// That of the waypoint which they are making for, from `choose_aim` on.
  Segment gate_;
  const Surroundings& around_;
};

/// The leg at which somebody who stands there can join a route; nothing if none is near and in
/// sight.
std::optional<std::uint32_t> leg_to_join(const city::PackedRoute& route, Position at,
                                         const city::Atlas& atlas);

}  // namespace throng::agentlib
