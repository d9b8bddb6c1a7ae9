#pragma once

#include <map>
#include <span>

#include "base/box_index.h"
#include "base/position.h"
#include "city/model/wall_quad.h"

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
  std::span<const WallQuad> near(Vec2 point) const { return in_cell(cell_of(point)); }

  // The same in stages, for a loop that lets the cache misses of many points overlap.
  std::uint32_t cell_of(Vec2 point) const {
    return static_cast<std::uint32_t>(grid_.cell_of(point));
  }
  [[gnu::always_inline]] void prefetch_cell(std::uint32_t cell) const {
    cells_.prefetch_start(cell);
  }
  [[gnu::always_inline]] void prefetch_walls(std::uint32_t cell) const {
    const std::span<const WallQuad> walls = in_cell(cell);
    __builtin_prefetch(walls.data());
    __builtin_prefetch(walls.data() + walls.size() / 2);
  }
  std::span<const WallQuad> in_cell(std::uint32_t cell) const { return cells_[cell]; }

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
  /// Shows `is_done` the walls that may bar a line until it returns true. Returns whether it did.
  bool search_along(const Segment& line, float margin, auto&& is_done) const;

  Grid grid_;
  CellLists<WallQuad> cells_;
};

struct NearestWall {
  /// From its nearest point.
  Vec2 away;
  /// `WallGrid::reach` if there is none within that.
  float apart = 0;
  bool faces = false;
};

inline NearestWall nearest_of(std::span<const WallQuad> walls, Vec2 point) {
  WallQuad::Offsets best{{}, {}, WallQuad::Floats{} + square(WallGrid::reach)};
  WallQuad::Truths faces{};
  for (const WallQuad& quad : walls) {
    const WallQuad::Offsets away = quad.offsets_to(point);
    const WallQuad::Truths is_nearer = away.squared < best.squared;
    best = {is_nearer ? away.x : best.x, is_nearer ? away.y : best.y,
            is_nearer ? away.squared : best.squared};
    faces = is_nearer ? quad.face(point) : faces;
  }
  const float least = std::min(std::min(best.squared[0], best.squared[1]),
                               std::min(best.squared[2], best.squared[3]));
  const int lane = std::countr_zero(WallQuad::bits_of(best.squared == least));
  return {{best.x[lane], best.y[lane]}, std::sqrt(least), faces[lane] != 0};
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
