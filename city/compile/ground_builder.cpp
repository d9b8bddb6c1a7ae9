#include "city/compile/ground_builder.h"

#include <mutex>
#include <set>

#include "base/region/region.h"
#include "base/threads.h"
#include "city/mesh/builder/navmesh_builder.h"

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

/// Returns the sorted keys of the tiles that may have ground.
std::vector<TileKey> tiles_under(std::span<const GroundPiece> pieces) {
  std::set<TileKey> keys;
  for (const GroundPiece& piece : pieces) {
    const bool is_walkable = piece.effect <= GroundEffect::passage;
    if (!is_walkable) continue;
    const std::vector<TileKey> over = TileKey::over(piece.shape.bounds().grown(1), piece.level);
    keys.insert(over.begin(), over.end());
  }
  return {keys.begin(), keys.end()};
}

/// Returns the exact walkable ground in one tile and its margin.
Shape floor_of(TileKey key, std::span<const GroundPiece> pieces, const BoxIndex& piece_index) {
  const Box box = key.bounds().grown(tile_margin);
  const std::vector<std::uint32_t> near = piece_index.overlapping(box);
  const auto all = [&](GroundEffect effect) {
    std::vector<Region> parts;
    for (const std::uint32_t index : near) {
      const GroundPiece& piece = pieces[index];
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

}  // namespace

void add_tiles(City& city, CityDraft& draft, const CompileProgress& progress) {
  const Atlas areas(city);
  const BoxIndex piece_index =
      BoxIndex::of(draft.ground, [](const GroundPiece& piece) { return piece.shape.bounds(); });
  const std::vector<TileKey> keys = tiles_under(draft.ground);
  std::vector<Tile> tiles(keys.size());
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(keys.size(), [&](std::size_t index) {
    Tile& tile = tiles[index];
    bool has_failed = false;
    try {
      tile = {keys[index], floor_of(keys[index], draft.ground, piece_index), {}};
      if (!tile.floor.empty()) tile.mesh = build_navmesh(tile, areas);
    } catch (const Failure&) {
      tile = {};
      has_failed = true;
    }
    const std::scoped_lock lock(mutex);
    if (has_failed) ++draft.report.left_out["tiles whose ground could not be worked out"];
    if (progress) progress(++done, keys.size());
  });

  for (Tile& tile : tiles) {
    if (tile.floor.empty()) continue;
    // Walls overlap the next tile's walls slightly, so that no ray slips through the seam.
    const Box box = tile.key.bounds().grown(0.05F);
    std::vector<Segment>& walls = city.levels[tile.key.level].walls;
    tile.floor.for_each_edge([&](const Segment& edge) {
      if (const auto part = clip(edge, box)) walls.push_back(*part);
    });
    city.tiles.add(std::move(tile));
  }
}

}  // namespace throng::city
