#include "agentlib/keeping_side.h"

namespace throng::agentlib {
namespace {

bool meets_anybody(const Body& body, Vec2 course, const Bodies& bodies) {
  constexpr float opposite = -0.7F;
  const BodyColumns& c = bodies.columns();
  bool meets = false;
  bodies.for_each_within(body.position, body.z, model::neighbour_range, [&](Slot slot) {
    const Vec2 theirs = Vec2{c.aim_x[slot], c.aim_y[slot]} - bodies.position_at(slot);
    meets = meets ||
            (c.pace[slot] > 0 && dot(theirs, course) < 0 && dot(unit(theirs), course) < opposite);
  });
  return meets;
}

}  // namespace

Vec2 keep_side(Person& person, const Body& body, const Stride& stride, const Surroundings& around) {
  constexpr Tick memory = 20 * ticks_per_second;
  constexpr float widest_passage = 6;
  constexpr float look_ahead = 1.5F;
  constexpr float shoulder = 0.3F;
  const bool is_slowed = body.speed < 0.7F * stride.pace;
  if (!is_slowed && around.tick >= person.keeps_side_until) return stride.aim;

  const Vec2 course = unit(stride.aim - body.position);
  const Vec2 own_side =
      around.atlas.city().driving_side == city::Side::right ? right_of(course) : left_of(course);
  const city::WallGrid& walls = around.atlas.walls(body.level);
  const float to_own_wall = walls.free_distance(body.position, own_side, widest_passage);
  if (to_own_wall >= widest_passage) return stride.aim;
  const float width = to_own_wall + walls.free_distance(body.position, -own_side, widest_passage);
  if (width >= widest_passage) return stride.aim;

  const bool is_fading = around.tick + memory / 2 > person.keeps_side_until;
  if (is_slowed && is_fading && meets_anybody(body, course, around.bodies))
    person.keeps_side_until = around.tick + memory;
  const float trespass = to_own_wall - std::max(width / 2 - shoulder, shoulder);
  if (around.tick >= person.keeps_side_until || trespass <= 0 ||
      distance(stride.aim, body.position) < look_ahead)
    return stride.aim;
  const Vec2 ahead = body.position + course * look_ahead;
  const Vec2 aim = ahead + own_side * std::min(2 * trespass, look_ahead);
  return walls.is_clear({body.position, aim})
             ? aim
             : ahead + own_side * (std::min(trespass, look_ahead) / 2);
}

}  // namespace throng::agentlib
