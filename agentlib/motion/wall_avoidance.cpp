#include "agentlib/motion/wall_avoidance.h"

namespace throng::agentlib {
namespace {

using city::WallQuad;

constexpr float wall_repulsion_range = 0.4F;
/// Covers the rounding of `wall_clearance` as it is counted down.
constexpr float clearance_rounding = 0.02F;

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

/// The distance within which a wall may repel a person or limit their step.
float reach_of(float desired_speed) {
  const float top_speed = std::abs(desired_speed) + StepBatch::max_contact_speed;
  return std::max(wall_repulsion_range, model::wall_distance + top_speed * seconds_per_tick);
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

Vec2 slide_along_walls(std::span<const WallQuad> near, Vec2 position, Vec2 step) {
  return constrain_step(near, position, step, model::wall_distance + length(step));
}

// Each loop runs over a list that the previous loop built without branching. So the cache misses of
// many people overlap, and few people reach the code whose branches are hard to predict.
[[gnu::flatten]] void sense_walls(const city::LevelWallGrids& walls, float range, BodyColumns& c,
                                  StepBatch& steps) {
  const Slot begin = steps.begin;
  const float look_up_range = std::max(range, reach_of(model::fastest_speed)) + clearance_rounding;
  float* wall_clearance = c.wall_clearance.data();
  Slot count = 0;
  for (Slot slot = begin, end = steps.end; slot < end; ++slot) {
    steps.beside_walls[count].slot = slot;
    count += static_cast<Slot>(wall_clearance[slot] <= look_up_range);
    steps.wall_nearness[slot - begin] = 0;
  }
  const std::span candidates = std::span(steps.beside_walls).first(count);
  for (auto& [slot, grid, cell] : candidates) {
    grid = &walls[c.level[slot]];
    cell = grid->cell_of({c.x[slot], c.y[slot]});
    grid->prefetch_cell(cell);
  }
  for (const StepBatch::BesideWalls& body : candidates) {
    body.grid->prefetch_walls(body.cell);
  }
  count = 0;
  const float per_range = 1 / range;
  for (const StepBatch::BesideWalls body : candidates) {
    const Slot slot = body.slot;
    const float clearance = clearance_among(body.grid->in_cell(body.cell), {c.x[slot], c.y[slot]});
    wall_clearance[slot] = clearance;
    steps.wall_nearness[slot - begin] = std::max(1 - clearance * per_range, 0.0F);
    steps.beside_walls[count] = body;
    count += static_cast<Slot>(clearance < reach_of(c.desired_speed[slot]));
  }
  steps.count_beside_walls = count;
}

[[gnu::flatten]] void avoid_walls(float repulsion, const BodyColumns& c, StepBatch& steps) {
  for (const auto& [slot, grid, cell] :
       std::span(steps.beside_walls).first(steps.count_beside_walls)) {
    const Slot index = slot - steps.begin;
    const Vec2 position{c.x[slot], c.y[slot]};
    const std::span<const WallQuad> near = grid->in_cell(cell);
    const city::NearestWall nearest = city::nearest_wall(near, position);
    // This avoids a branch, which would be unpredictable for people who walk along a kerb.
    const float nearness = std::max(1 - nearest.distance / wall_repulsion_range, 0.0F);
    const Vec2 turn =
        nearest.away * (repulsion * square(nearness) * static_cast<float>(nearest.is_in_front) /
                        std::max(nearest.distance, 1e-6F));
    steps.wanted_x[index] += turn.x;
    steps.wanted_y[index] += turn.y;

    Vec2 step{steps.step_x[index], steps.step_y[index]};
    const float reach = model::wall_distance + length(step);
    if (nearest.distance < reach) step = constrain_step(near, position, step, reach);
    steps.step_x[index] = step.x;
    steps.step_y[index] = step.y;
  }
}

}  // namespace throng::agentlib
