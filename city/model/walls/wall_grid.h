#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "base/box_index.h"
#include "base/position.h"
#include "city/model/walls/wall_quad.h"

namespace throng::city {

/// A spatial index of walls. A wall blocks only from its left side, where the ground is, so a
/// person can walk out of an obstacle that is placed on top of them.
class WallGrid {
 public:
  /// `near` lists every wall within this many metres.
  static constexpr float query_radius = 1.0F;

  /// Cell sizes in metres. The coarse size suits a few walls spread over a wide city.
  static constexpr float fine_cell_size = 4;
  static constexpr float coarse_cell_size = 16;

  /// Tells equal walls apart. The constructor's walls have the owner 0.
  using Owner = std::uint64_t;

  /// The cells cover the walls and `extent`.
  explicit WallGrid(std::span<const Segment> walls = {}, float cell_size = fine_cell_size,
                    const Box& extent = {});

  static Box bounds_of(std::span<const Segment> walls);
  /// Whether a new grid for walls with those bounds would have the same cells as this one. Ties
  /// between walls are decided by the contents of a cell, so only then are its answers the same.
  bool has_cells_for(const Box& bounds) const;
  /// These two take time only for the cells near the walls. Added walls come after all others.
  void add(std::span<const Segment> walls, Owner owner = 0);
  void remove(std::span<const Segment> walls, Owner owner = 0);
  /// The number of cells whose walls differ from the constructor's.
  std::size_t edited_cell_count() const { return edited_.size(); }

  /// Returns all walls within `reach` of the point, and possibly others.
  std::span<const WallQuad> near(Vec2 point) const { return in_cell(cell_of(point)); }

  // These split `near` into steps, so that a loop over many points can overlap its cache misses.
  std::uint32_t cell_of(Vec2 point) const {
    return static_cast<std::uint32_t>(grid_.cell_of(point));
  }
  [[gnu::always_inline]] void prefetch_cell(std::uint32_t cell) const {
    __builtin_prefetch(&starts_[cell]);
  }
  [[gnu::always_inline]] void prefetch_walls(std::uint32_t cell) const {
    const std::span<const WallQuad> walls = in_cell(cell);
    __builtin_prefetch(walls.data());
    __builtin_prefetch(walls.data() + walls.size() / 2);
  }
  std::span<const WallQuad> in_cell(std::uint32_t cell) const {
    if ((starts_[cell] & is_edited) != 0) [[unlikely]]
      return in_edited_cell(cell);
    return first_in_cell(cell);
  }

  /// The distance to the nearest wall, capped at `reach`.
  float clearance(Vec2 point) const;

  /// Whether the line crosses no wall and passes no corner nearer than `margin` (at most 0.3 m).
  bool is_clear(const Segment& line, float margin = 0) const;

  /// Among the end points of the walls that the line crosses, returns the one nearest to the line.
  std::optional<Vec2> corner_cut_by(const Segment& line) const;

  /// The distance that a ray in a unit direction travels before it hits a wall, capped at `limit`.
  float free_distance(Vec2 from, Vec2 direction, float limit) const;

  /// Moves a point until it is `wanted` metres from the walls, or in the middle of a narrower gap.
  Vec2 push_from_walls(Vec2 point, float min_clearance) const;

 private:
  struct EditedCell {
    std::vector<std::pair<Segment, Owner>> walls;
    std::vector<WallQuad> quads;
  };

  /// The bit of a cell's start that says that its walls are in `edited_`.
  static constexpr std::uint32_t is_edited = 1U << 31;

  /// The walls that the cell was constructed with.
  std::span<const WallQuad> first_in_cell(std::uint32_t cell) const {
    return {quads_.data() + (starts_[cell] & ~is_edited),
            quads_.data() + (starts_[cell + 1] & ~is_edited)};
  }
  [[gnu::pure]] std::span<const WallQuad> in_edited_cell(std::uint32_t cell) const;
  /// Calls `change(list, wall)` with the list of each cell near each wall.
  void edit(std::span<const Segment> walls, auto&& change);
  /// Calls `is_done` on each wall that may block the line. Stops and returns true once a call does.
  bool search_along(const Segment& line, float margin, auto&& is_done) const;

  Grid grid_;
  /// Where each cell's walls begin in `quads_`, and where the last cell's end.
  std::vector<std::uint32_t> starts_;
  std::vector<WallQuad> quads_;
  std::unordered_map<std::uint32_t, EditedCell> edited_;
  float cell_size_;
  Box covered_;
};

struct NearestWall {
  /// The vector from the wall's nearest point to the query point.
  Vec2 away;
  /// The distance is capped at `WallGrid::reach`.
  float distance = 0;
  bool is_in_front = false;
};

inline NearestWall nearest_wall(std::span<const WallQuad> walls, Vec2 point) {
  WallQuad::Offsets best{{}, {}, WallQuad::Floats{} + square(WallGrid::query_radius)};
  WallQuad::Mask is_in_front{};
  for (const WallQuad& quad : walls) {
    const WallQuad::Offsets away = quad.offsets_to(point);
    const WallQuad::Mask is_nearer = away.squared < best.squared;
    best = {is_nearer ? away.x : best.x, is_nearer ? away.y : best.y,
            is_nearer ? away.squared : best.squared};
    is_in_front = is_nearer ? quad.facing(point) : is_in_front;
  }
  const float min_squared = std::min(std::min(best.squared[0], best.squared[1]),
                                     std::min(best.squared[2], best.squared[3]));
  const int lane = std::countr_zero(WallQuad::bits_of(best.squared == min_squared));
  return {{best.x[lane], best.y[lane]}, std::sqrt(min_squared), is_in_front[lane] != 0};
}

/// One WallGrid per level. A level that has not been set has an empty grid.
class LevelWallGrids {
 public:
  const WallGrid& operator[](Level level) const {
    if (level == ground_level) return ground_;
    const auto found = others_.find(level);
    return found == others_.end() ? none_ : found->second;
  }
  WallGrid& edit(Level level) { return level == ground_level ? ground_ : others_[level]; }

 private:
  WallGrid ground_;
  std::map<Level, WallGrid> others_;
  WallGrid none_;
};

}  // namespace throng::city
