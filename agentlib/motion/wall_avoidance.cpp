#include "agentlib/motion/wall_avoidance.h"

namespace throng::agentlib {
namespace {

using city::WallQuad;

/// Covers the rounding of `wall_clearance` as it is counted down.
constexpr float clearance_rounding = 0.02F;

/// A wall as seen from one point: a half-plane that limits movement against `normal`. A segment is
/// convex, so a step within the limit keeps its distance from the whole wall.
struct WallConstraint {
  Vec2 normal;
  float separation = 0;

  float excess(Vec2 step, float radius) const {
    // A body that starts too near a wall is eased out, which also undoes rounding towards the wall.
    constexpr float push_out = 0.01F;
    return -dot(step, normal) - std::max(separation - radius, -push_out);
  }
};

/// Visits the limit of each wall that the step could reach.
void for_each_constraint(std::span<const WallQuad> walls, Vec2 position, float reach,
                         auto&& visit) {
  for (const WallQuad& quad : walls) {
    const WallQuad::Offsets away = quad.offsets_to(position);
    for (unsigned bits = WallQuad::bits_of((away.squared < square(reach)) & quad.facing(position));
         bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      visit(WallConstraint{unit({away.x[lane], away.y[lane]}), std::sqrt(away.squared[lane])});
    }
  }
}

Vec2 constrain_step(std::span<const WallQuad> walls, Vec2 position, Vec2 wanted, float radius) {
  const float reach = radius + length(wanted);
  Vec2 step = wanted;
  int constraint_count = 0;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    step += constraint.normal * std::max(constraint.excess(step, radius), 0.0F);
    ++constraint_count;
  });
  if (constraint_count < 2) return step;
  // In a corner, sliding along one wall leads into the other. Shortening a step breaks no limit.
  constexpr float slack = 0.01F;
  float share = 1;
  float least_separation = radius;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    const float room = std::max(constraint.separation - radius + slack, 0.0F);
    const float approach = -dot(step, constraint.normal);
    if (approach > room) share = std::min(share, room / approach);
    least_separation = std::min(least_separation, constraint.separation);
  });
  // Only a new obstacle can pinch a body so tightly. It must still be able to slip out.
  constexpr float pinched_radius = 0.05F;
  if (share < 1 && least_separation < radius - 2 * slack && radius > pinched_radius)
    return constrain_step(walls, position, wanted, pinched_radius);
  return step * share;
}

}  // namespace

Vec2 slide_along_walls(std::span<const WallQuad> near, Vec2 position, Vec2 step) {
  return constrain_step(near, position, step, model::wall_distance);
}

// Each loop runs over a list that the previous loop built without branching. So the cache misses of
// many people overlap, and few people reach the code whose branches are hard to predict.
[[gnu::flatten]] void list_nearby_walls(const city::LevelWallGrids& walls, float range,
                                        BodyColumns& c, StepBatch& steps) {
  const Slot begin = steps.begin;
  const float look_up_range = std::max(range, StepBatch::max_wall_reach) + clearance_rounding;
  float* wall_clearance = c.wall_clearance.data();
  // NOLINTBEGIN(*-member-init): filled before they are read
  std::array<Slot, StepBatch::capacity> slots;
  std::array<std::uint32_t, StepBatch::capacity> cells;
  std::array<const city::WallGrid*, StepBatch::capacity> grids;
  // NOLINTEND(*-member-init)
  Slot due = 0;
  for (Slot slot = begin, end = steps.end; slot < end; ++slot) {
    slots[due] = slot;
    due += static_cast<Slot>(wall_clearance[slot] <= look_up_range);
  }
  for (Slot entry = 0; entry < due; ++entry) {
    const Slot slot = slots[entry];
    grids[entry] = &walls[c.level[slot]];
    cells[entry] = grids[entry]->cell_of({c.x[slot], c.y[slot]});
    grids[entry]->prefetch_cell(cells[entry]);
    wall_clearance[slot] = city::WallGrid::query_radius;
  }
  Slot candidates = 0;
  for (Slot entry = 0; entry < due; ++entry) {
    const std::span<const WallQuad> near = grids[entry]->in_cell(cells[entry]);
    steps.beside_walls[candidates] = {near.data(), static_cast<std::uint32_t>(near.size()),
                                      slots[entry]};
    candidates += static_cast<Slot>(!near.empty());
  }
  steps.count_beside_walls = candidates;
}

[[gnu::flatten]] void avoid_walls(const BodyColumns& c, StepBatch& steps) {
  const auto step_of = [&](Slot slot) {
    return Vec2{steps.step_x[slot - steps.begin], steps.step_y[slot - steps.begin]};
  };
  Slot count = 0;
  for (const StepBatch::BesideWalls body :
       std::span(steps.beside_walls).first(steps.count_beside_walls)) {
    const float reach = model::wall_distance + length(step_of(body.slot));
    steps.beside_walls[count] = body;
    count += static_cast<Slot>(steps.wall_distance[body.slot - steps.begin] < reach);
  }
  for (const StepBatch::BesideWalls& body : std::span(steps.beside_walls).first(count)) {
    const Vec2 step =
        slide_along_walls(body.walls(), {c.x[body.slot], c.y[body.slot]}, step_of(body.slot));
    steps.step_x[body.slot - steps.begin] = step.x;
    steps.step_y[body.slot - steps.begin] = step.y;
  }
}

}  // namespace throng::agentlib
