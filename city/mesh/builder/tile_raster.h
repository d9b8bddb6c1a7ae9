#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// The ground tags at the centre of each cell of a tile, or zero where nobody can stand. Painting
/// the cells from the exact polygons, rather than eroding voxels, keeps thin walls closed and
/// narrow doors open.
class TileRaster {
 public:
  /// The number of extra cells on each side of the tile, which show Recast that the ground goes on.
  static constexpr int border = 2;

  /// The raster includes the edits in the atlas's overlay.
  TileRaster(const Tile& tile, const Atlas& atlas);

  float cell_size() const { return cell_size_; }
  int side() const { return side_; }
  GroundTags at(int column, int row) const {
    return cells_[static_cast<std::size_t>(row) * side_ + column];
  }

 private:
  struct Layer {
    const Shape* shape = nullptr;
    GroundTags tags = 0;
  };

  void paint_ground(const Tile& tile, std::span<const Layer> leaves);
  void fill(const Shape& shape, auto&& repaint);
  void outline(const Shape& shape, float reach, auto&& repaint);
  GroundTags& cell(int column, int row) {
    return cells_[static_cast<std::size_t>(row) * side_ + column];
  }
  Vec2 centre(int column, int row) const;
  /// These return the first column or row whose centre is at or beyond a coordinate.
  int column_from(float x) const { return index_from(x - box_.low.x); }
  int row_from(float y) const { return index_from(y - box_.low.y); }
  int index_from(float offset) const {
    return std::clamp(-floor_to_int(0.5F - offset / cell_size_), 0, side_);
  }

  float cell_size_ = 0;
  int side_ = 0;
  Box box_;
  std::vector<GroundTags> cells_;
};

}  // namespace throng::city
