#include "crowd/population/placement.h"

namespace throng::crowd {

std::optional<Vec2> Placement::spot_in(const Shape& area, bool needs_room) {
  constexpr int max_tries_inside = 3000;
  /// A thin slanted area fills very little of its bounds.
  constexpr int max_tries = 300'000;
  const Box bounds = area.bounds();
  for (int all = 0, inside = 0; all < max_tries && inside < max_tries_inside; ++all) {
    const Vec2 spot = random_.in(bounds);
    if (!area.contains(spot) || !atlas_.has_standing_room({spot, level_})) continue;
    if (!needs_room || population_.has_room({spot, level_})) return spot;
    ++inside;
  }
  return std::nullopt;
}

std::optional<Vec2> Placement::spot_beside(std::span<const Vec2> others, float reach,
                                           const Filter& is_allowed) {
  constexpr int attempts = 60;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    // Prefer the latest spots, because in a large group the earlier ones are surrounded.
    const std::size_t back = random_.below(others.size() * (attempt + 1) / attempts + 1);
    const Vec2 other = others[others.size() - 1 - std::min(back, others.size() - 1)];
    const Vec2 spot = random_.near(other, reach);
    if ((!is_allowed || is_allowed(spot)) && population_.has_room({spot, level_}) &&
        atlas_.walls(level_).is_clear({other, spot})) {
      return spot;
    }
  }
  return std::nullopt;
}

}  // namespace throng::crowd
