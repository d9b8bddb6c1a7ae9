#pragma once

#include "base/box_index.h"
#include "city/compile/city_draft.h"

namespace throng::city {

/// Computes the walkable ground from a draft's ground pieces, one tile at a time. It is safe to
/// share between threads.
class GroundBuilder {
 public:
  explicit GroundBuilder(const std::vector<GroundPiece>& pieces);

  /// Returns the sorted keys of the tiles that may have ground.
  std::vector<TileKey> tiles() const;
  /// Returns the exact walkable ground in one tile and its margin.
  Shape floor_of(TileKey key) const;

 private:
  const std::vector<GroundPiece>& pieces_;
  BoxIndex index_;
};

}  // namespace throng::city
