#pragma once

#include "base/box_index.h"
#include "city/compile/plan.h"

namespace throng::city {

/// Works out the walkable ground from a plan's pieces, a tile at a time. Safe to share between
/// threads.
class GroundSurvey {
 public:
  explicit GroundSurvey(const std::vector<GroundPiece>& pieces);

  /// The tiles that may have ground, in order.
  std::vector<TileKey> tiles() const;
  /// The exact ground in and just around one tile.
  Shape floor_of(TileKey key) const;

 private:
  const std::vector<GroundPiece>& pieces_;
  BoxIndex index_;
};

}  // namespace throng::city
