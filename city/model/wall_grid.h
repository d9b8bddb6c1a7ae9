#pragma once

#include <span>

#include "base/box_index.h"

namespace throng::city {

/// Answers which walls are near a point or in the way of a line.
class WallGrid {
 public:
  /// `near` is sure to list every wall within this many metres.
  static constexpr float reach = 1.0F;

  explicit WallGrid(std::span<const Segment> walls);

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
  bool search_along(const Segment& line, auto&& is_done) const;

  Grid grid_;
  CellLists<Segment> cells_;
};

}  // namespace throng::city
