#include "city/compile/floor.h"

#include "base/region/region.h"

namespace throng::city {
namespace {

/// Shapes that are meant to touch often leave a thin gap, which would become a wall.
Region with_cracks_closed(const Region& region) {
  constexpr float max_crack_width = 0.6F;
  try {
    return region.grown(max_crack_width / 2).grown(-max_crack_width / 2);
  } catch (const GeometryError&) {
    return region | Region();  // A few cracks are better than no ground.
  }
}

}  // namespace

Shape floor_in(const Box& box, Level level, std::span<const GroundPiece> pieces,
               const BoxIndex& piece_index) {
  const std::vector<std::uint32_t> near = piece_index.overlapping(box);
  const auto all = [&](GroundEffect effect) {
    std::vector<Region> parts;
    for (const std::uint32_t index : near) {
      const GroundPiece& piece = pieces[index];
      if (piece.effect == effect && piece.level == level)
        parts.push_back(Region::within(piece.shape, box));
    }
    return Region::union_of(std::move(parts));
  };

  const Region carriageway = all(GroundEffect::carriageway);
  const Region roadside = all(GroundEffect::roadside) - carriageway;
  const Region ways = roadside | all(GroundEffect::path);
  Region floor = ways | (all(GroundEffect::open) - carriageway);
  if (!floor.empty()) {
    floor = with_cracks_closed(floor) - (all(GroundEffect::barrier) - ways) -
            (all(GroundEffect::fence) - roadside) - all(GroundEffect::building);
  }
  constexpr float simplify_tolerance = 0.005F;
  return ((floor | all(GroundEffect::passage)) - all(GroundEffect::locked_gate))
      .simplified(simplify_tolerance)
      .shape();
}

}  // namespace throng::city
