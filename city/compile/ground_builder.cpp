#include "city/compile/ground_builder.h"

#include <set>

#include "base/region/region.h"
#include "city/mesh/builder/navmesh_builder.h"

namespace throng::city {
namespace {

bool is_walkable(GroundEffect effect) {
  return effect <= GroundEffect::passage;
}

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

GroundBuilder::GroundBuilder(const std::vector<GroundPiece>& pieces)
    : pieces_(pieces),
      index_(BoxIndex::of(pieces, [](const GroundPiece& piece) { return piece.shape.bounds(); })) {}

std::vector<TileKey> GroundBuilder::tiles() const {
  std::set<TileKey> keys;
  for (const GroundPiece& piece : pieces_) {
    if (!is_walkable(piece.effect)) continue;
    for (const TileKey key : TileKey::over(piece.shape.bounds().grown(1), piece.level)) {
      keys.insert(key);
    }
  }
  return {keys.begin(), keys.end()};
}

Shape GroundBuilder::floor_of(TileKey key) const {
  const Box box = key.bounds().grown(tile_margin);
  const std::vector<std::uint32_t> near = index_.overlapping(box);
  const auto all = [&](GroundEffect effect) {
    std::vector<Region> parts;
    for (const std::uint32_t index : near) {
      const GroundPiece& piece = pieces_[index];
      if (piece.effect == effect && piece.level == key.level)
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
