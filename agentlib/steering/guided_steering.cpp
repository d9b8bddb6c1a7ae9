#include "agentlib/steering/guided_steering.h"

#include "agentlib/steering/approach.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// Stands still on purpose, so the time does not count as being stuck.
Steering rest(Person& person, const Body& body, Tick now, Vec2 facing = {}) {
  person.progress_tracker = {body.position, now};
  return {.aim = body.position, .ticks = short_steering_interval, .facing = facing};
}

/// The direction in which to get out of the leader's path, or zero if the body is not in it.
Vec2 out_of_the_way_of(const Body& leader, const Body& body) {
  constexpr float lane_length = 2.5F;
  constexpr float lane_half_width = 0.7F;
  const Vec2 course = leader.desired_speed > 0 ? unit(leader.aim - leader.position) : Vec2{};
  const Vec2 offset = body.position - leader.position;
  const float left = cross(course, offset);
  if (dot(course, offset) <= 0 || length(offset) > lane_length || std::abs(left) > lane_half_width)
    return {};
  return left > 0 ? left_of(course) : right_of(course);
}

/// Followers stop behind standing party members, which leaves the leader room to get out.
bool is_behind_standing_member(const Body& body, Vec2 to_leader, const Party& party,
                               const Bodies& bodies) {
  constexpr float probe_radius = 0.6F;
  const Vec2 ahead = body.position + unit(to_leader) * probe_radius;
  return bodies.any_within(ahead, body.z, probe_radius, [&](Slot slot) {
    const PersonId other = bodies.id_at(slot);
    return other != body.id && bodies.is_standing(slot) && party.has(other) &&
           distance(bodies.position_at(slot), body.position + to_leader) < length(to_leader);
  });
}

}  // namespace

Steering steer_following(Person& person, const Body& body, const SteeringContext& context) {
  constexpr float catch_up_factor = 1.3F;
  const Party& party = context.parties[person.party];
  const std::optional<Body> seen = context.body_of(party.leader());
  if (party.leader() == body.id || !seen) return rest(person, body, context.tick);
  const Body& leader = *seen;
  const Position target{leader.position, leader.level};
  const float desired_speed =
      std::min(person.free_speed() * party.speed_factor * catch_up_factor, model::fastest_speed);
  if (!can_go_straight_to(person, body, target, context.atlas, corner_margin))
    return follow_own_route_to(person, body, target, desired_speed, context);
  person.drop_own_route();

  const Vec2 to_leader = leader.position - body.position;
  if (const Vec2 aside = out_of_the_way_of(leader, body); aside != Vec2{})
    return {body.position + aside, desired_speed, short_steering_interval};

  // Followers fill a half disc behind the leader, whose radius grows as the root of their count.
  const auto index = std::ranges::lower_bound(party.members, body.id) - party.members.begin();
  const float gap = length(to_leader) - (1.3F + 0.6F * std::sqrt(static_cast<float>(index)));
  const bool is_receding = dot(leader.velocity, unit(to_leader)) > model::slowest_speed;
  if (gap < 0.1F ||
      (!is_receding && is_behind_standing_member(body, to_leader, party, context.bodies)))
    return rest(person, body, context.tick, unit(to_leader));
  return {leader.position, std::min(desired_speed, length(leader.velocity) * 0.6F + gap),
          short_steering_interval};
}

Steering steer_by_velocity(Person& person, const Body& body, const SteeringContext& context) {
  constexpr float probe_length = 0.7F;
  const city::Atlas& atlas = context.atlas;
  const Vec2 velocity = context.parties[person.party].velocity();
  const Vec2 direction = unit(velocity);
  const Segment ahead{body.position, body.position + direction * probe_length};
  if (direction == Vec2{} || (!person.can_use_stairs() && atlas.crosses_steps(ahead, body.level)))
    return rest(person, body, context.tick);
  person.progress_tracker = {body.position, context.tick};
  Steering steering{body.position + direction * 10,
                    std::min(length(velocity), model::fastest_speed), 1};
  if (atlas.walls(body.level).is_clear(ahead)) return steering;
  for (const Level level : atlas.levels_joined_near({body.position, body.level})) {
    if (can_step_onto(level, body, atlas) && atlas.walls(level).is_clear(ahead))
      steering.level = level;
  }
  return steering;
}

}  // namespace throng::agentlib
