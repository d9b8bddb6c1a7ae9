#include "agentlib/wall_contact.h"

#include "agentlib/walking_model.h"

namespace throng::agentlib {
namespace {

/// A wall as seen from one point: a step may go at most `room` against `normal`. A segment is
/// convex, so a step that obeys this ends no nearer to it than that.
struct Limit {
  Vec2 normal;
  float room = 0;

  float excess(Vec2 step) const { return -dot(step, normal) - room; }
};

Limit limit_of(Vec2 away) {
  // Somebody who starts too near a wall is eased out, which also undoes any rounding inwards.
  constexpr float easing = 0.01F;
  return {unit(away), std::max(length(away) - model::wall_distance, -easing)};
}

/// Visits the limit of each wall that the step could reach.
void for_each_limit(std::span<const Segment> walls, Vec2 position, float reach, auto&& visit) {
  for (const Segment& wall : walls) {
    const Vec2 away = position - wall.nearest_to(position);
    if (dot(away, away) < square(reach) && city::faces(wall, position))
      visit(limit_of(away), length(away));
  }
}

Vec2 hold_back(std::span<const Segment> walls, Vec2 position, Vec2 step, float reach) {
  for_each_limit(walls, position, reach, [&](const Limit& limit, float) {
    step += limit.normal * std::max(limit.excess(step), 0.0F);
  });
  // In a corner, sliding along one wall leads into the other. Shortening a step breaks no limit.
  float share = 1;
  for_each_limit(walls, position, reach, [&](const Limit& limit, float apart) {
    constexpr float give = 0.01F;
    const float room = std::max(apart - model::wall_distance + give, 0.0F);
    const float approach = -dot(step, limit.normal);
    if (approach > room) share = std::min(share, room / approach);
  });
  return step * share;
}

}  // namespace

WallContact meet_walls(const city::WallGrid& walls, Vec2 position, Vec2 step) {
  const std::span<const Segment> near = walls.near(position);
  Vec2 away{city::WallGrid::reach, 0};
  float least = dot(away, away);
  const Segment* nearest = nullptr;
  for (const Segment& wall : near) {
    const Vec2 offset = position - wall.nearest_to(position);
    if (dot(offset, offset) < least) {
      least = dot(offset, offset);
      away = offset;
      nearest = &wall;
    }
  }

  WallContact contact{.step = step, .clearance = std::sqrt(least)};
  if (contact.clearance < model::wall_range && city::faces(*nearest, position)) {
    const float nearness = 1 - contact.clearance / model::wall_range;
    contact.repulsion = unit(away) * (model::wall_repulsion * square(nearness));
  }
  const float reach = model::wall_distance + length(step);
  if (contact.clearance < reach) contact.step = hold_back(near, position, step, reach);
  return contact;
}

}  // namespace throng::agentlib
