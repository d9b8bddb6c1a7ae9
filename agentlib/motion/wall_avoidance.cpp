#include "agentlib/motion/wall_avoidance.h"

namespace throng::agentlib {
namespace {

using city::WallQuad;

/// Covers the rounding of `wall_clearance` as it is counted down.
constexpr float clearance_rounding = 0.02F;

/// How a body keeps from walls.
struct Standoff {
  float radius = model::wall_distance;
  /// A body that starts too near a wall is eased out, which also undoes rounding towards the wall.
  float push_out = 0.01F;
};

/// A wall as seen from one point: a half-plane that limits movement against `normal`. A segment is
/// convex, so a step within the limit keeps its distance from the whole wall.
struct WallConstraint {
  Vec2 normal;
  float separation = 0;

  float excess(Vec2 step, Standoff standoff) const {
    return -dot(step, normal) - std::max(separation - standoff.radius, -standoff.push_out);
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

Vec2 constrain_step(std::span<const WallQuad> walls, Vec2 position, Vec2 wanted,
                    Standoff standoff) {
  const float reach = standoff.radius + length(wanted);
  Vec2 step = wanted;
  int constraint_count = 0;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    step += constraint.normal * std::max(constraint.excess(step, standoff), 0.0F);
    ++constraint_count;
  });
  if (constraint_count < 2) return step;
  // In a corner, sliding along one wall leads into the other. Shortening a step breaks no limit.
  constexpr float slack = 0.01F;
  constexpr float rounding = 1e-5F;
  float share = 1;
  float least_separation = standoff.radius;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    const float room = std::max(constraint.separation - standoff.radius + slack, 0.0F);
    const float approach = -dot(step, constraint.normal);
    if (approach > room + rounding) share = std::min(share, room / approach);
    least_separation = std::min(least_separation, constraint.separation);
  });
  if (share == 1 || standoff.push_out == 0) return step * share;
  // Easing out from one wall into another would hold the body fast. And one that a new obstacle has
  // pinched must be able to slip out at either end.
  constexpr float pinched_radius = 0.05F;
  const bool is_pinched = least_separation < standoff.radius - 2 * slack;
  const Standoff still{is_pinched ? pinched_radius : standoff.radius, 0};
  // Only short steps can follow the curve between two corners that leave little room.
  for (const float scale : {1.0F, 0.25F, 0.05F}) {
    step = constrain_step(walls, position, wanted * scale, still);
    if (length(step) > 10 * rounding) break;
  }
  return step;
}

}  // namespace

Vec2 slide_along_walls(std::span<const WallQuad> near, Vec2 position, Vec2 step) {
  return constrain_step(near, position, step, {});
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
