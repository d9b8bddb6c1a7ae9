#pragma once

#include "base/box_index.h"
#include "city/compile/plan.h"

namespace throng::city {

/// How far beyond its tile the ground is worked out, so that the tile's own edge is no wall.
inline constexpr float tile_margin = 3;

/// The exact ground in and just around one tile.
struct TileGround {
  Shape floor;
  /// What is lawn where there is floor.
  Shape lawn;
};

/// Works out the walkable ground from a plan's pieces, a tile at a time. Safe to share between
/// threads.
class GroundSurvey {
 public:
  explicit GroundSurvey(const std::vector<GroundPiece>& pieces);

  /// The tiles that may have ground, in order.
  std::vector<TileKey> tiles() const;
  TileGround survey(TileKey key) const;

 private:
  const std::vector<GroundPiece>& pieces_;
  BoxIndex index_;
};

}  // namespace throng::city
