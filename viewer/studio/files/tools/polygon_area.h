#pragma once

#include "base/region/region.h"

namespace throng::studio {

/// A point in a scenario's coordinates, which can be too large for floats.
struct ScenarioPoint {
  double x = 0;
  double y = 0;

  ScenarioPoint operator+(ScenarioPoint offset) const { return {x + offset.x, y + offset.y}; }
};

/// A polygonal area in a scenario's coordinates, which is read and written as WKT.
class PolygonArea {
 public:
  using Rings = std::vector<std::vector<ScenarioPoint>>;

  /// The area is empty unless `wkt` is a valid polygon or multipolygon.
  explicit PolygonArea(const std::string& wkt);
  static PolygonArea box(ScenarioPoint corner, ScenarioPoint opposite);
  /// Returns the area that a round brush covers along a line.
  static PolygonArea stroke(const std::vector<ScenarioPoint>& line, double radius);

  bool empty() const { return shape_.empty(); }
  /// Coordinates are rounded to centimetres.
  std::string wkt() const { return Region(shape_).wkt(origin_.x, origin_.y, 2); }
  /// Returns the outlines and the holes. Each ring's last point repeats its first.
  Rings rings() const;
  /// The area must not be empty.
  ScenarioPoint inner_point() const { return to_global(Region(shape_).inner_point()); }

  PolygonArea union_with(const PolygonArea& other) const {
    return {origin_, Region(shape_) | to_local(other)};
  }
  PolygonArea difference_with(const PolygonArea& other) const {
    return {origin_, Region(shape_) - to_local(other)};
  }
  PolygonArea shifted(ScenarioPoint offset) const { return {origin_ + offset, Region(shape_)}; }

 private:
  PolygonArea(ScenarioPoint origin, const Region& region)
      : origin_(origin), shape_(region.shape()) {}

  /// Local coordinates are floats relative to `origin_`. Global ones are the scenario's.
  Vec2 to_local(ScenarioPoint point) const {
    return {static_cast<float>(point.x - origin_.x), static_cast<float>(point.y - origin_.y)};
  }
  Region to_local(const PolygonArea& other) const;
  ScenarioPoint to_global(Vec2 point) const { return {origin_.x + point.x, origin_.y + point.y}; }

  ScenarioPoint origin_;
  Shape shape_;
};

}  // namespace throng::studio
