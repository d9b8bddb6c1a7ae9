#pragma once

#include "city/model/atlas.h"

namespace throng::city {

/// Ground farther than this from a wall is `open`.
inline constexpr float open_ground_distance = 2.5F;
static_assert(open_ground_distance < tile_margin);

/// Walkable ground for which this returns zero counts as a sidewalk.
GroundTags tags_of(AreaKind leaf, bool is_authored);

/// The ground tags at the centre of each cell of a square, or zero where nobody can stand. Painting
/// the cells from the exact polygons, rather than eroding voxels, keeps thin walls closed and
/// narrow doors open.
class GroundRaster {
 public:
  struct Options {
    /// Cells nearer than this to a wall are left empty.
    float wall_margin = 0;
    /// Whether to take the tag `open` from the ground near walls, which is slow.
    bool limits_open_ground = false;
  };

  GroundRaster(const Box& square, float cell_size);

  /// Includes the overlay's edits. The tile's floor must cover the square.
  void paint(const Tile& tile, const Atlas& atlas, const Overlay& overlay, Options options);
  /// Empties just enough cells that no step to a neighbour crosses the line.
  void cut(const Segment& line);
  void tag_disc(Vec2 middle, float radius, GroundTags added);

  float cell_size() const { return cell_size_; }
  int side() const { return side_; }
  /// Row by row.
  std::span<const GroundTags> cells() const { return cells_; }
  GroundTags cell(int column, int row) const { return cells_[index_of(column, row)]; }

 private:
  std::size_t index_of(int column, int row) const {
    return static_cast<std::size_t>(row) * side_ + column;
  }
  Vec2 centre(int column, int row) const;
  /// These return the first column or row whose centre is at or beyond a coordinate.
  int column_from(float x) const { return index_from(x - box_.low.x); }
  int row_from(float y) const { return index_from(y - box_.low.y); }
  int index_from(float offset) const;

  void fill(const Shape& shape, auto&& repaint);
  /// These repaint the ground within `reach` of a line, or of a shape's boundary.
  void stroke(const Segment& whole, float reach, auto&& repaint);
  void outline(const Shape& shape, float reach, auto&& repaint);
  /// Returns whether any of the ground is open.
  bool paint_areas(Level level, const Atlas& atlas);
  void paint_passages(Level level, const Atlas& atlas, float wall_margin);
  void paint_edits(Level level, const Overlay& overlay, float wall_margin);

  Box box_;
  float cell_size_ = 0;
  int side_ = 0;
  std::vector<GroundTags> cells_;
};

}  // namespace throng::city
