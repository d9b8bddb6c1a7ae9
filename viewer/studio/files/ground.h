#pragma once

#include "base/region/region.h"

namespace throng::studio {

/// In a scenario's own coordinates, which can be too large for floats.
struct Point {
  double x = 0;
  double y = 0;
};

/// An area as a scenario's WKT has it.
class Ground {
 public:
  /// Empty unless that is a valid polygon or multipolygon.
  explicit Ground(const std::string& wkt);
  static Ground box(Point corner, Point opposite);
  /// What a round brush covers along a line.
  static Ground stroke(const std::vector<Point>& line, double radius);

  bool empty() const { return shape_.empty(); }
  /// To the centimetre.
  std::string wkt() const { return Region(shape_).wkt(origin_.x, origin_.y, 2); }
  /// Outlines and holes alike. Each ends where it begins.
  std::vector<std::vector<Point>> rings() const;
  /// One that lies in it. It must not be empty.
  Point middle() const { return outside(Region(shape_).inner_point()); }

  Ground with(const Ground& other) const { return {origin_, Region(shape_) | inside(other)}; }
  Ground without(const Ground& other) const { return {origin_, Region(shape_) - inside(other)}; }
  Ground shifted(Point by) const { return {{origin_.x + by.x, origin_.y + by.y}, Region(shape_)}; }

 private:
  Ground(Point origin, const Region& region) : origin_(origin), shape_(region.shape()) {}

  /// From the scenario's coordinates to its own, and back.
  Vec2 inside(Point point) const;
  Region inside(const Ground& other) const;
  Point outside(Vec2 point) const { return {origin_.x + point.x, origin_.y + point.y}; }

  Point origin_;
  Shape shape_;
};

}  // namespace throng::studio
