#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// A line across the walkable ground, from left to right for somebody who faces forward.
struct Span {
  Level level = ground_level;
  Segment line;
  /// Whether both ends are at walls, so that nobody can walk round it.
  bool is_sealed = false;

  Vec2 forward() const { return left_of(line.direction()); }
  Span reversed() const { return {level, {line.to, line.from}, is_sealed}; }
  /// The line, lengthened just enough to leave no gap at the walls.
  Segment wall_to_wall() const;
  /// The ground within `half_depth` of that line.
  Shape band(float half_depth) const;
};

/// Measures the ground of a draft, whose ways overlap each other and the areas that they meet.
class CrossSections {
 public:
  CrossSections(std::span<const Way> ways, const CityDraft& draft);

  /// Takes in the ground that has been added to the draft since.
  void update();

  /// Returns nothing off the ground. Each end is at a wall, or else halfway to the next way, or
  /// else a little beyond `half_width`.
  std::optional<Span> span_at(Position at, Vec2 forward, float half_width);
  /// The distance to the first centre line on a ray, other than the one that it starts on. The
  /// sine of the angle between the two must be at least `min_sine`.
  std::optional<float> distance_to_way(const Segment& ray, Level level, float min_sine = 0) const;
  /// The other ways on its level that may come within `margin` of the way's centre line.
  std::vector<const Way*> ways_near(const Way& way, float margin) const;

 private:
  const Shape& floor_around(Position at, float radius);

  std::span<const Way> ways_;
  const CityDraft& draft_;
  BoxIndex piece_index_;
  BoxIndex way_index_;
  std::map<Level, SegmentIndex> centre_lines_;
  /// The last floor is kept, because the next span is usually a step further on.
  Box floor_box_;
  Level floor_level_ = ground_level;
  Shape floor_;
};

/// The unit direction of a polyline at a distance along it.
Vec2 direction_along(std::span<const Vec2> line, float offset);

}  // namespace throng::city
