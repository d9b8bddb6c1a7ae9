#include "agentlib/steering.h"

#include <array>

namespace throng::agentlib {
namespace {

/// How far ahead a person checks the way for walls.
constexpr float look_ahead = 5;
constexpr float corner_margin = 0.1F;
constexpr float shoulder = 0.92F * model::wall_distance;
/// This near a gate, a person turns for the next one if the way is clear.
constexpr float turning_distance = 0.8F;
constexpr float doorstep_reach = 0.5F;
constexpr Tick longest_between_reviews = 10;
/// After this long without gaining a pace on the next waypoint, a person counts as lost.
constexpr Tick patience = 12 * ticks_per_second;
constexpr float a_pace = 0.5F;
constexpr Tick time_to_settle = 6 * ticks_per_second;

/// One person's look at their route.
class RouteReview {
 public:
  RouteReview(Person& person, const city::Route& route, const Body& body,
              const Surroundings& around)
      : person_(person),
        route_(route),
        position_(body.position),
        level_(body.level),
        z_(body.z),
        around_(around) {}

  Level level() const { return level_; }

  bool is_on_last_leg() const { return person_.leg + 1 == route_.waypoints.size(); }

  /// Moves on over the gates that are passed, and returns a point to walk towards.
  Vec2 choose_aim() {
    if (route_.waypoints[person_.leg].level != level_) regain_level();
    while (!is_on_last_leg() && route_.waypoints[person_.leg].level == level_ &&
           has_passed_gate()) {
      level_ = route_.waypoints[++person_.leg].level;
      person_.best_distance = infinity;
    }
    const Vec2 target = target_in_gate(person_.leg);
    return can_head_for(target) ? target : way_back_to_route();
  }

  bool is_nearing_a_joint() const {
    return !is_on_last_leg() && route_.changes_level_at(person_.leg) &&
           distance_to_gate() < look_ahead / 2;
  }

  float distance_to_gate() const { return route_.gate_at(person_.leg).distance_to(position_); }

  bool has_stalled() {
    const float remaining = distance(position_, route_.waypoints[person_.leg].point);
    const bool has_gained = remaining < person_.best_distance - a_pace;
    const bool is_overdue = !has_gained && around_.tick >= person_.progress_at + patience;
    if (has_gained) person_.best_distance = remaining;
    if (has_gained || is_overdue) person_.progress_at = around_.tick;
    return is_overdue;
  }

  bool can_see(Vec2 point) const { return walls().is_clear({position_, point}); }

 private:
  const city::WallGrid& walls() const { return around_.atlas.walls(level_); }

  /// Only where the two levels both have ground, and at much the same height.
  bool can_step_onto(Level level) const {
    constexpr float highest_step = 0.9F;
    const Position there{position_, level};
    return around_.atlas.has_standing_room(there) &&
           std::abs(around_.atlas.height_at(there) - z_) < highest_step;
  }

  /// A route can start on another level than a person's: their party's, or the one that they have
  /// just left. They join it at its first leg on theirs nearby, or step over to it.
  void regain_level() {
    for (std::uint32_t leg = person_.leg; leg < route_.waypoints.size(); ++leg) {
      if (route_.waypoints[leg].level == level_ &&
          route_.leg_to(leg).distance_to(position_) < look_ahead) {
        person_.leg = leg;
        return;
      }
    }
    if (can_step_onto(route_.waypoints[person_.leg].level))
      level_ = route_.waypoints[person_.leg].level;
  }

  /// From afar a person makes for their own lane; close by, any part of the gate will do.
  Vec2 target_in_gate(std::size_t index) const {
    constexpr float lane_matters_beyond = 3;
    const Segment gate = route_.gate_at(index);
    const Vec2 nearest = gate.nearest_to(position_);
    if (index + 1 == route_.waypoints.size()) return nearest;
    // The ends of a joint's gate can lie where only one of the levels has ground.
    if (route_.changes_level_at(index) && distance(nearest, position_) < model::wall_distance)
      return route_.waypoints[index].point;
    const float remoteness = std::min(distance(nearest, position_) / lane_matters_beyond, 1.0F);
    return between(nearest, gate.at(person_.lane), remoteness);
  }

  /// Somebody who is getting nowhere may be looking through a gap that they do not fit.
  bool is_held_up() const { return around_.tick > person_.progress_at + 3 * ticks_per_second; }

  bool can_head_for(Vec2 target) const {
    const float share = look_ahead / std::max(distance(position_, target), look_ahead);
    return walls().is_clear({position_, between(position_, target, share)},
                            is_held_up() ? shoulder : corner_margin);
  }

  bool has_passed_gate() const {
    const Vec2 waypoint = route_.waypoints[person_.leg].point;
    const float apart = distance_to_gate();
    if (apart > look_ahead) return false;
    const bool is_beyond = dot(position_ - waypoint, route_.forward_at(person_.leg)) >= 0;
    // Stepping over as early as possible keeps everybody from making for the joint's one point.
    if (route_.changes_level_at(person_.leg)) {
      const Level next = route_.waypoints[person_.leg + 1].level;
      return around_.atlas.has_standing_room({position_, next}) &&
             around_.atlas.walls(next).is_clear({position_, waypoint});
    }
    if (!is_beyond && apart > turning_distance) return false;
    if (can_head_for(target_in_gate(person_.leg + 1))) return true;
    return (is_beyond || apart < model::wall_distance) && can_see(waypoint);
  }

  /// The legs themselves are free of walls, so somebody whose way is blocked makes for the farthest
  /// point on them that they can see.
  Vec2 way_back_to_route() const {
    constexpr std::array metres_ahead{4.0F, 2.0F, 1.0F, 0.0F, -1.0F, -3.0F};
    constexpr std::uint32_t legs_tried = 3;
    for (std::uint32_t back = 0; back < std::min(legs_tried, person_.leg); ++back) {
      if (route_.waypoints[person_.leg - back].level != level_) break;
      const Segment leg = route_.leg_to(person_.leg - back);
      const Vec2 beside = leg.nearest_to(position_);
      for (const float ahead : metres_ahead) {
        const Vec2 point = leg.nearest_to(beside + leg.direction() * ahead);
        // Whoever is on the route already has only a corner to slide past.
        if (ahead <= 0 && distance(point, position_) < a_pace / 2) return leg.to;
        if (distance(point, position_) < 4 * look_ahead &&
            walls().is_clear({position_, point}, is_held_up() ? shoulder : 0))
          return point;
      }
    }
    return route_.waypoints[person_.leg].point;
  }

  Person& person_;
  const city::Route& route_;
  Vec2 position_;
  Level level_;
  float z_;
  const Surroundings& around_;
};

/// Those behind the middle of their party hurry, and those in front hang back.
float pace_in_party(const Party& party, Vec2 position, Vec2 course, const Bodies& bodies) {
  constexpr std::size_t most_considered = 8;
  constexpr float change_per_metre = 0.1F;
  if (party.members.size() == 1) return party.pace;

  Vec2 offsets;
  float count = 0;
  const std::size_t stride = (party.members.size() - 1) / most_considered + 1;
  for (std::size_t i = 0; i < party.members.size(); i += stride) {
    if (!bodies.contains(party.members[i])) continue;
    offsets += bodies.position_at(bodies.slot_of(party.members[i])) - position;
    ++count;
  }
  const float behind = dot(offsets, course) / std::max(count, 1.0F);
  const float factor = std::clamp(1 + change_per_metre * behind, 0.6F, 1.2F);
  return std::min(party.pace * factor, model::fastest_speed);
}

Steering stand(Vec2 position, Progress progress = Progress::under_way) {
  return {.aim = position, .pace = 0, .ticks = never, .progress = progress};
}

/// The next review comes before the aim can be reached.
Steering walk(Vec2 position, Vec2 aim, float pace) {
  const float ticks = (distance(position, aim) - turning_distance / 2) / (pace * seconds_per_tick);
  return {aim, pace, static_cast<Tick>(std::clamp<float>(ticks, 1, longest_between_reviews))};
}

Steering settle(Person& person, const Body& body, Tick tick) {
  if (distance(body.position, person.spot.point) > a_pace &&
      tick < person.progress_at + time_to_settle) {
    return walk(body.position, person.spot.point, person.free_speed);
  }
  person.activity = Activity::standing;
  return stand(body.position);
}

Steering arrive(Person& person, const city::Place& place, const Body& body,
                const Surroundings& around) {
  constexpr int attempts = 8;
  constexpr float stroll = 3;
  Random random(around.seed, body.id.value, around.tick, "spot to stand on");
  person.spot = {body.position, body.level};
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Vec2 spot = random.near(body.position + unit(body.heading) * stroll / 2, stroll / 2);
    const city::WallGrid& walls = around.atlas.walls(body.level);
    if (place.shape.contains(spot) && walls.is_clear({body.position, spot}, model::wall_distance)) {
      person.spot.point = spot;
      break;
    }
  }
  person.activity = Activity::settling;
  person.progress_at = around.tick;
  Steering steering = settle(person, body, around.tick);
  steering.progress = Progress::arrived;
  return steering;
}

Steering follow_route(Person& person, const Party& party, const Body& body,
                      const Surroundings& around) {
  const city::Route& route = route_of(person, party);
  RouteReview review(person, route, body, around);
  const Vec2 aim = review.choose_aim();
  if (review.level() != body.level)
    return {.aim = aim,
            .pace = std::max(body.pace, model::slowest_speed),
            .ticks = 1,
            .level = review.level()};

  if (!route.entrance) {
    const city::Place& place = around.atlas.city().places[route.place];
    // A route ends just inside its place, so the last two legs are the only ones that enter it.
    const bool is_near_end = person.leg + 2 >= route.waypoints.size();
    if (is_near_end && place.holds({body.position, body.level}))
      return arrive(person, place, body, around);
  } else if (review.is_on_last_leg() && body.level == ground_level &&
             review.distance_to_gate() < doorstep_reach &&
             review.can_see(route.waypoints.back().point)) {
    return {.aim = aim, .pace = 0, .ticks = 1, .progress = Progress::at_door};
  }

  const float pace = pace_in_party(party, body.position, unit(aim - body.position), around.bodies);
  Steering steering = walk(body.position, aim, pace);
  if (review.is_nearing_a_joint()) steering.ticks = 1;
  if (review.has_stalled()) steering.progress = Progress::lost;
  return steering;
}

}  // namespace

void begin_route(Person& person, Tick tick) {
  person.activity = Activity::walking;
  person.leg = 1;
  person.best_distance = infinity;
  person.progress_at = tick;
}

Steering steer(Person& person, const Party& party, const Body& body, const Surroundings& around) {
  switch (person.activity) {
    case Activity::walking: return follow_route(person, party, body, around);
    case Activity::settling: return settle(person, body, around.tick);
    case Activity::standing: break;
  }
  return stand(body.position);
}

}  // namespace throng::agentlib
