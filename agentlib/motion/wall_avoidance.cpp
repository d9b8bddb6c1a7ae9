// Each loop runs over a list that the previous loop built without branching. So the cache misses of
// many people overlap, and few people reach the code whose branches are hard to predict.

#include "agentlib/motion/wall_avoidance.h"

#include "agentlib/motion/wall_contact.h"

namespace throng::agentlib {
namespace {

/// Whether a wall may be near enough to repel a person or to limit their step.
bool may_be_near_wall(float wall_clearance, float speed) {
  constexpr float rounding = 0.02F;
  constexpr float standing_reach =
      model::wall_distance + model::contact_speed_limit * seconds_per_tick;
  return wall_clearance <= std::max(model::wall_range + rounding,
                                    standing_reach + rounding + speed * seconds_per_tick);
}

float clearance_among(std::span<const city::WallQuad> walls, Vec2 point) {
  auto least = city::WallQuad::Floats{} + square(city::WallGrid::query_radius);
  for (const city::WallQuad& quad : walls) {
    const city::WallQuad::Floats squared = quad.offsets_to(point).squared;
    least = squared < least ? squared : least;
  }
  return std::sqrt(std::min(std::min(least[0], least[1]), std::min(least[2], least[3])));
}

}  // namespace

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
