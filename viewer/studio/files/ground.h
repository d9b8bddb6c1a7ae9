#pragma once

#include "base/region/region.h"

namespace throng::studio {

/// A point in a scenario's coordinates, which can be too large for floats.
struct Point {
  double x = 0;
  double y = 0;
};

/// A polygonal area in a scenario's coordinates, which is read and written as WKT.
class Ground {
 public:
  /// The area is empty unless `wkt` is a valid polygon or multipolygon.
  explicit Ground(const std::string& wkt);
  static Ground box(Point corner, Point opposite);
  /// Returns the area that a round brush covers along a line.
  static Ground stroke(const std::vector<Point>& line, double radius);

  bool empty() const { return shape_.empty(); }
  /// Coordinates are rounded to centimetres.
  std::string wkt() const { return Region(shape_).wkt(origin_.x, origin_.y, 2); }
  /// Returns the outlines and the holes. Each ring's last point repeats its first.
  std::vector<std::vector<Point>> rings() const;
  /// The area must not be empty.
  Point middle() const { return outside(Region(shape_).inner_point()); }

  Ground with(const Ground& other) const { return {origin_, Region(shape_) | inside(other)}; }
  Ground without(const Ground& other) const { return {origin_, Region(shape_) - inside(other)}; }
  Ground shifted(Point by) const { return {{origin_.x + by.x, origin_.y + by.y}, Region(shape_)}; }

 private:
  Ground(Point origin, const Region& region) : origin_(origin), shape_(region.shape()) {}

  /// Local coordinates are floats relative to `origin_`. Global ones are the scenario's.
  Vec2 inside(Point point) const;
  Region inside(const Ground& other) const;
  Point outside(Vec2 point) const { return {origin_.x + point.x, origin_.y + point.y}; }

  Point origin_;
  Shape shape_;
};

}  // namespace throng::studio
