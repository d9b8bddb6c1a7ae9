#include "agentlib/motion/wall_contact.h"

#include "agentlib/core/walking_model.h"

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

}  // namespace

[[gnu::flatten]] WallContact resolve_wall_contact(std::span<const WallQuad> near, Vec2 position,
                                                  Vec2 step) {
  const city::NearestWall nearest = city::nearest_wall(near, position);
  WallContact contact{.step = step};
  // This avoids a branch, which would be unpredictable for people who walk along a kerb.
  const float nearness = std::max(1 - nearest.distance / model::wall_range, 0.0F);
  contact.repulsion =
      nearest.away * (model::wall_repulsion * square(nearness) *
                      static_cast<float>(nearest.is_in_front) / std::max(nearest.distance, 1e-6F));
  const float reach = model::wall_distance + length(step);
  if (nearest.distance < reach) contact.step = constrain_step(near, position, step, reach);
  return contact;
}

}  // namespace throng::agentlib
