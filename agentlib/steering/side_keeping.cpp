#include "agentlib/steering/side_keeping.h"

#include "agentlib/steering/approach.h"

namespace throng::agentlib {
namespace {

bool has_oncoming_neighbour(const Body& body, Vec2 course, const Bodies& bodies) {
  constexpr float opposite = -0.7F;
  return bodies.any_within(body.position, body.z, model::neighbour_range, [&](Slot slot) {
    const Vec2 theirs = bodies.aim_at(slot) - bodies.position_at(slot);
    return bodies.columns().desired_speed[slot] > 0 && dot(theirs, course) < 0 &&
           dot(unit(theirs), course) < opposite;
  });
}

Vec2 aim_on_own_side(Person& person, const Body& body, const Steering& target,
                     const SteeringContext& context) {
  constexpr Tick keep_side_duration = 20 * ticks_per_second;
  constexpr float max_passage_width = 6;
  constexpr float look_ahead = 1.5F;
  constexpr float body_margin = 0.3F;
  const bool is_slowed = body.speed < 0.7F * target.desired_speed;
  if (!is_slowed && context.tick >= person.keeps_side_until) return target.aim;

  const Vec2 course = unit(target.aim - body.position);
  const bool keeps_right = context.atlas.city().driving_side == city::DrivingSide::right;
  const Vec2 own_side = keeps_right ? right_of(course) : left_of(course);
  const city::WallGrid& walls = context.atlas.walls(body.level);
  const float to_own_wall = walls.free_distance(body.position, own_side, max_passage_width);
  if (to_own_wall >= max_passage_width) return target.aim;
  const float width =
      to_own_wall + walls.free_distance(body.position, -own_side, max_passage_width);
  if (width >= max_passage_width) return target.aim;

  const bool is_expiring = context.tick + keep_side_duration / 2 > person.keeps_side_until;
  if (is_slowed && is_expiring && has_oncoming_neighbour(body, course, context.bodies))
    person.keeps_side_until = context.tick + keep_side_duration;
  const float lateral_error = to_own_wall - std::max(width / 2 - body_margin, body_margin);
  if (context.tick >= person.keeps_side_until || lateral_error <= 0 ||
      distance(target.aim, body.position) < look_ahead)
    return target.aim;
  const Vec2 ahead = body.position + course * look_ahead;
  const Vec2 aim = ahead + own_side * std::min(2 * lateral_error, look_ahead);
  if (walls.is_clear({body.position, aim})) return aim;
  return ahead + own_side * (std::min(lateral_error, look_ahead) / 2);
}

}  // namespace

void keep_side(Person& person, const Body& body, const SteeringContext& context,
               Steering& steering) {
  if (!is_under_way(person, steering)) return;
  redirect(steering, body, aim_on_own_side(person, body, steering, context));
  if (context.tick < person.keeps_side_until)
    steering.ticks = std::min(steering.ticks, max_steering_interval);
}

}  // namespace throng::agentlib
