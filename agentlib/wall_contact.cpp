#include "agentlib/wall_contact.h"

#include "agentlib/walking_model.h"

namespace throng::agentlib {
namespace {

using city::WallQuad;

/// A wall as seen from one point: a half-plane that limits movement against `normal`. A segment is
/// convex, so a step within the limit keeps its distance from the whole wall.
struct Limit {
  Vec2 normal;
  float apart = 0;

  float excess(Vec2 step) const {
    // A body that starts too near a wall is eased out, which also undoes rounding towards the wall.
    constexpr float easing = 0.01F;
    return -dot(step, normal) - std::max(apart - model::wall_distance, -easing);
  }
};

/// Visits the limit of each wall that the step could reach.
void for_each_limit(std::span<const WallQuad> walls, Vec2 position, float reach, auto&& visit) {
  for (const WallQuad& quad : walls) {
    const WallQuad::Offsets away = quad.offsets_to(position);
    for (unsigned bits = WallQuad::bits_of((away.squared < square(reach)) & quad.face(position));
         bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      visit(Limit{unit({away.x[lane], away.y[lane]}), std::sqrt(away.squared[lane])});
    }
  }
}

Vec2 hold_back(std::span<const WallQuad> walls, Vec2 position, Vec2 step, float reach) {
  int limits = 0;
  for_each_limit(walls, position, reach, [&](const Limit& limit) {
    step += limit.normal * std::max(limit.excess(step), 0.0F);
    ++limits;
  });
  if (limits < 2) return step;
  // In a corner, sliding along one wall leads into the other. Shortening a step breaks no limit.
  float share = 1;
  for_each_limit(walls, position, reach, [&](const Limit& limit) {
    constexpr float give = 0.01F;
    const float room = std::max(limit.apart - model::wall_distance + give, 0.0F);
    const float approach = -dot(step, limit.normal);
    if (approach > room) share = std::min(share, room / approach);
  });
  return step * share;
}

}  // namespace

[[gnu::flatten]] WallContact meet_walls(std::span<const WallQuad> near, Vec2 position, Vec2 step) {
  const city::NearestWall nearest = city::nearest_of(near, position);
  WallContact contact{.step = step};
  // This avoids a branch, which would be unpredictable for people who walk along a kerb.
  const float nearness = std::max(1 - nearest.apart / model::wall_range, 0.0F);
  contact.repulsion =
      nearest.away * (model::wall_repulsion * square(nearness) * static_cast<float>(nearest.faces) /
                      std::max(nearest.apart, 1e-6F));
  const float reach = model::wall_distance + length(step);
  if (nearest.apart < reach) contact.step = hold_back(near, position, step, reach);
  return contact;
}

}  // namespace throng::agentlib
