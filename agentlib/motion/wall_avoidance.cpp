#include "agentlib/motion/wall_avoidance.h"

#include "agentlib/motion/step_constants.h"

namespace throng::agentlib {
namespace {

using city::WallQuad;

/// A wall as seen from one point: a half-plane that limits movement against `normal`. A segment is
/// convex, so a step within the limit keeps its distance from the whole wall.
struct WallConstraint {
  Vec2 normal;
  float separation = 0;

  float excess(Vec2 step) const {
    // A body that starts too near a wall is eased out, which also undoes rounding towards the wall.
    constexpr float push_out = 0.01F;
    return -dot(step, normal) - std::max(separation - model::wall_distance, -push_out);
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

Vec2 constrain_step(std::span<const WallQuad> walls, Vec2 position, Vec2 step, float reach) {
  int constraint_count = 0;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    step += constraint.normal * std::max(constraint.excess(step), 0.0F);
    ++constraint_count;
  });
  if (constraint_count < 2) return step;
  // In a corner, sliding along one wall leads into the other. Shortening a step breaks no limit.
  float share = 1;
  for_each_constraint(walls, position, reach, [&](const WallConstraint& constraint) {
    constexpr float slack = 0.01F;
    const float room = std::max(constraint.separation - model::wall_distance + slack, 0.0F);
    const float approach = -dot(step, constraint.normal);
    if (approach > room) share = std::min(share, room / approach);
  });
  return step * share;
}

/// Whether a wall may be near enough to repel a person or to limit their step.
bool may_be_near_wall(float wall_clearance, float speed) {
  constexpr float rounding = 0.02F;
  constexpr float standing_reach =
      model::wall_distance + model::contact_speed_limit * seconds_per_tick;
  return wall_clearance <= std::max(model::wall_range + rounding,
                                    standing_reach + rounding + speed * seconds_per_tick);
}

float clearance_among(std::span<const WallQuad> walls, Vec2 point) {
  auto least = WallQuad::Floats{} + square(city::WallGrid::query_radius);
  for (const WallQuad& quad : walls) {
    const WallQuad::Floats squared = quad.offsets_to(point).squared;
    least = squared < least ? squared : least;
  }
  return std::sqrt(std::min(std::min(least[0], least[1]), std::min(least[2], least[3])));
}

}  // namespace

[[gnu::flatten]] WallContact resolve_wall_contact(std::span<const WallQuad> near, Vec2 position,
                                                  Vec2 step) {
  const city::NearestWall nearest = city::nearest_wall(near, position);
  // This avoids a branch, which would be unpredictable for people who walk along a kerb.
  const float nearness = std::max(1 - nearest.distance / model::wall_range, 0.0F);
  const Vec2 repulsion =
      nearest.away * (model::wall_repulsion * square(nearness) *
                      static_cast<float>(nearest.is_in_front) / std::max(nearest.distance, 1e-6F));
  const float reach = model::wall_distance + length(step);
  return {nearest.distance < reach ? constrain_step(near, position, step, reach) : step, repulsion};
}

// Each loop runs over a list that the previous loop built without branching. So the cache misses of
// many people overlap, and few people reach the code whose branches are hard to predict.
[[gnu::flatten]] void avoid_walls(const city::LevelWallGrids& walls, BodyColumns& c,
                                  StepBatch& steps) {
  // NOLINTBEGIN(*-member-init): filled before they are read
  std::array<Slot, StepBatch::capacity> slots;
  std::array<std::uint32_t, StepBatch::capacity> cells;
  std::array<const city::WallGrid*, StepBatch::capacity> grids;
  // NOLINTEND(*-member-init)
  const Slot begin = steps.begin;
  float* wall_clearance = c.wall_clearance.data();
  std::size_t candidates = 0;
  for (Slot slot = begin, end = steps.end; slot < end; ++slot) {
    slots[candidates] = slot;
    candidates +=
        static_cast<std::size_t>(may_be_near_wall(wall_clearance[slot], steps.speed[slot - begin]));
  }
  for (std::size_t entry = 0; entry < candidates; ++entry) {
    const Slot slot = slots[entry];
    grids[entry] = &walls[c.level[slot]];
    cells[entry] = grids[entry]->cell_of({c.x[slot], c.y[slot]});
    grids[entry]->prefetch_cell(cells[entry]);
  }
  for (std::size_t entry = 0; entry < candidates; ++entry) {
    grids[entry]->prefetch_walls(cells[entry]);
  }
  std::array<std::uint32_t, StepBatch::capacity> touching;  // NOLINT(*-member-init): likewise
  std::size_t count = 0;
  for (std::uint32_t entry = 0; entry < candidates; ++entry) {
    const Slot slot = slots[entry];
    wall_clearance[slot] =
        clearance_among(grids[entry]->in_cell(cells[entry]), {c.x[slot], c.y[slot]});
    touching[count] = entry;
    count +=
        static_cast<std::size_t>(may_be_near_wall(wall_clearance[slot], steps.speed[slot - begin]));
  }
  for (const std::uint32_t entry : std::span(touching).first(count)) {
    const Slot slot = slots[entry];
    const Slot index = slot - begin;
    const WallContact contact =
        resolve_wall_contact(grids[entry]->in_cell(cells[entry]), {c.x[slot], c.y[slot]},
                             {steps.step_x[index], steps.step_y[index]});
    steps.step_x[index] = contact.step.x;
    steps.step_y[index] = contact.step.y;
    steps.wanted_x[index] += contact.repulsion.x;
    steps.wanted_y[index] += contact.repulsion.y;
  }
}

}  // namespace throng::agentlib
