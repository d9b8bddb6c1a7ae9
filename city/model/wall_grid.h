#pragma once

#include <map>
#include <span>

#include "base/box_index.h"
#include "base/position.h"

namespace throng::city {

/// Answers which walls are near a point or in the way of a line. A wall is in the way only from its
/// left, where the ground is, so that somebody on whom an obstacle is put can walk out of it.
class WallGrid {
 public:
  /// `near` is sure to list every wall within this many metres.
  static constexpr float reach = 1.0F;

  /// Cell sizes in metres. A coarse grid is for few walls over a wide city.
  static constexpr float fine = 4;
  static constexpr float coarse = 16;

  explicit WallGrid(std::span<const Segment> walls = {}, float cell_size = fine);

  /// The walls within `reach` of the point, and some more.
  std::span<const Segment> near(Vec2 point) const { return cells_[grid_.cell_of(point)]; }

  /// The distance to the nearest wall, or `reach` if that is less.
  float clearance(Vec2 point) const;

  /// Whether the line crosses no wall and passes no corner nearer than `margin` (at most 0.3 m).
  bool is_clear(const Segment& line, float margin = 0) const;

  /// Of the walls that the line crosses, the end that is nearest to the line.
  std::optional<Vec2> corner_cut_by(const Segment& line) const;

  /// How far one can go from a point in a unit direction, up to `limit`.
  float free_distance(Vec2 from, Vec2 direction, float limit) const;

  /// A point close by that is `wanted` metres from the walls, or as far as the gap allows.
  Vec2 step_back(Vec2 point, float wanted) const;

 private:
  /// Shows `is_done` the walls along a line until it returns true. Returns whether it did.
  bool search_along(const Segment& line, float margin, auto&& is_done) const;

  Grid grid_;
  CellLists<Segment> cells_;
};

inline bool faces(const Segment& wall, Vec2 point) {
  return cross(wall.to - wall.from, point - wall.from) >= 0;
}

/// A grid for each level, which is empty until it is set.
class LevelGrids {
 public:
  const WallGrid& operator[](Level level) const {
    if (level == ground_level) return ground_;
    const auto found = others_.find(level);
    return found == others_.end() ? none_ : found->second;
  }
  void set(Level level, WallGrid grid) {
    (level == ground_level ? ground_ : others_[level]) = std::move(grid);
  }

 private:
  WallGrid ground_;
  std::map<Level, WallGrid> others_;
  WallGrid none_;
};

}  // namespace throng::city
