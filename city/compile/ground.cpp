#include "city/compile/ground.h"

#include <set>

#include "base/region/region.h"
#include "city/compile/navmesh_builder.h"

namespace throng::city {
namespace {

bool is_walkable(Ground ground) {
  return ground <= Ground::passage;
}

/// Shapes that are meant to touch often leave a thin gap, which would become a wall.
Region with_cracks_closed(const Region& region) {
  constexpr float widest_crack = 0.6F;
  try {
    return region.grown(widest_crack / 2).grown(-widest_crack / 2);
  } catch (const GeometryError&) {
    return region | Region();  // A few cracks are better than no ground.
  }
}

}  // namespace

GroundSurvey::GroundSurvey(const std::vector<GroundPiece>& pieces)
    : pieces_(pieces),
      index_(BoxIndex::of(pieces, [](const GroundPiece& piece) { return piece.shape.bounds(); })) {}

std::vector<TileKey> GroundSurvey::tiles() const {
  std::set<TileKey> keys;
  for (const GroundPiece& piece : pieces_) {
    if (!is_walkable(piece.ground)) continue;
    for (const TileKey key : TileKey::over(piece.shape.bounds().grown(1), piece.level)) {
      keys.insert(key);
    }
  }
  return {keys.begin(), keys.end()};
}

Shape GroundSurvey::floor_of(TileKey key) const {
  const Box box = key.bounds().grown(tile_margin);
  const std::vector<std::uint32_t> near = index_.overlapping(box);
  const auto all = [&](Ground ground) {
    std::vector<Region> parts;
    for (const std::uint32_t index : near) {
      const GroundPiece& piece = pieces_[index];
      if (piece.ground == ground && piece.level == key.level)
        parts.push_back(Region::within(piece.shape, box));
    }
    return Region::united(std::move(parts));
  };

  const Region carriageway = all(Ground::carriageway);
  const Region roadside = all(Ground::roadside) - carriageway;
  const Region ways = roadside | all(Ground::path);
  Region floor = ways | (all(Ground::open) - carriageway);
  if (!floor.empty()) {
    floor = with_cracks_closed(floor) - (all(Ground::barrier) - ways) -
            (all(Ground::fence) - roadside) - all(Ground::building);
  }
  constexpr float unseen = 0.005F;
  return ((floor | all(Ground::passage)) - all(Ground::locked_gate)).simplified(unseen).shape();
}

}  // namespace throng::city
