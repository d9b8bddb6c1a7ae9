// Each stage goes through a list that the one before has made without a branch. So the cache misses
// of many people overlap, and few come to the part that is hard to predict.

#include "agentlib/wall_pass.h"

#include "agentlib/wall_contact.h"

namespace throng::agentlib {
namespace {

/// Those who may have a wall near enough to turn them or to limit their step.
struct Suspects {  // NOLINT(*-member-init): filled before it is read
  std::array<Slot, Steps::most> slots;
  std::array<std::uint32_t, Steps::most> cells;
  std::size_t count = 0;

  /// Lists them only if their `wall_free` is too little.
  void consider(Slot slot, std::uint32_t cell, const BodyColumns& c, const Steps& steps) {
    constexpr float rounding = 0.02F;
    const float longest_step =
        (steps.speed[slot - steps.begin] + model::contact_speed_limit) * seconds_per_tick;
    slots[count] = slot;
    cells[count] = cell;
    count += static_cast<std::size_t>(
        c.wall_free[slot] <=
        std::max(model::wall_range, model::wall_distance + longest_step) + rounding);
  }
};

float clearance_among(std::span<const city::WallQuad> walls, Vec2 point) {
  auto least = city::WallQuad::Floats{} + square(city::WallGrid::reach);
  for (const city::WallQuad& quad : walls) {
    const city::WallQuad::Floats squared = quad.offsets_to(point).squared;
    least = squared < least ? squared : least;
  }
  return std::sqrt(std::min(std::min(least[0], least[1]), std::min(least[2], least[3])));
}

}  // namespace

[[gnu::flatten]] void mind_walls(const city::LevelGrids& walls, BodyColumns& c, Steps& steps) {
  Suspects suspects;  // NOLINT(*-member-init): filled before it is read
  for (Slot slot = steps.begin; slot < steps.end; ++slot) {
    suspects.consider(slot, 0, c, steps);
  }
  const auto for_each_suspect = [&](std::size_t count, auto&& visit) {
    for (std::size_t entry = 0; entry < count; ++entry) {
      const Slot slot = suspects.slots[entry];
      visit(slot, Vec2{c.x[slot], c.y[slot]}, walls[c.level[slot]], suspects.cells[entry]);
    }
  };
  using city::WallGrid;
  for_each_suspect(suspects.count, [&](Slot, Vec2 at, const WallGrid& grid, std::uint32_t& cell) {
    cell = grid.cell_of(at);
    grid.prefetch_cell(cell);
  });
  for (std::size_t entry = 0; entry < suspects.count; ++entry) {
    walls[c.level[suspects.slots[entry]]].prefetch_walls(suspects.cells[entry]);
  }
  for_each_suspect(std::exchange(suspects.count, 0),
                   [&](Slot slot, Vec2 at, const WallGrid& grid, std::uint32_t cell) {
                     c.wall_free[slot] = clearance_among(grid.in_cell(cell), at);
                     suspects.consider(slot, cell, c, steps);
                   });
  for_each_suspect(
      suspects.count, [&](Slot slot, Vec2 at, const WallGrid& grid, std::uint32_t cell) {
        const Slot index = slot - steps.begin;
        const WallContact contact =
            meet_walls(grid.in_cell(cell), at, {steps.step_x[index], steps.step_y[index]});
        steps.step_x[index] = contact.step.x;
        steps.step_y[index] = contact.step.y;
        steps.wanted_x[index] += contact.repulsion.x;
        steps.wanted_y[index] += contact.repulsion.y;
      });
}

}  // namespace throng::agentlib
