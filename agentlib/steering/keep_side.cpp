#include "agentlib/steering/keep_side.h"

namespace throng::agentlib {
namespace {

bool has_oncoming_neighbour(const Body& body, Vec2 course, const Bodies& bodies) {
  constexpr float opposite = -0.7F;
  const BodyColumns& c = bodies.columns();
  bool meets = false;
  bodies.for_each_within(body.position, body.z, model::neighbour_range, [&](Slot slot) {
    const Vec2 theirs = Vec2{c.aim_x[slot], c.aim_y[slot]} - bodies.position_at(slot);
    meets = meets || (c.desired_speed[slot] > 0 && dot(theirs, course) < 0 &&
                      dot(unit(theirs), course) < opposite);
  });
  return meets;
}

}  // namespace

Vec2 keep_side(Person& person, const Body& body, const SteeringTarget& target,
               const SteeringContext& context) {
  constexpr Tick keep_side_duration = 20 * ticks_per_second;
  constexpr float max_passage_width = 6;
  constexpr float look_ahead = 1.5F;
  constexpr float body_margin = 0.3F;
  const bool is_slowed = body.speed < 0.7F * target.desired_speed;
  if (!is_slowed && context.tick >= person.keeps_side_until) return target.aim;

  const Vec2 course = unit(target.aim - body.position);
  const Vec2 own_side = context.atlas.city().driving_side == city::DrivingSide::right
                            ? right_of(course)
                            : left_of(course);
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
  return walls.is_clear({body.position, aim})
             ? aim
             : ahead + own_side * (std::min(lateral_error, look_ahead) / 2);
}

}  // namespace throng::agentlib
