#include "viewer/studio/files/ground.h"

namespace throng::studio {

Ground::Ground(const std::string& wkt) {
  try {
    const WktPolygon polygon(wkt);
    origin_ = {std::round(polygon.centre_x()), std::round(polygon.centre_y())};
    shape_ = polygon.relative_to(origin_.x, origin_.y);
  } catch (const InputError&) {
    shape_ = {};
  }
}

Ground Ground::box(Point corner, Point opposite) {
  Ground ground(corner, Region());
  Box box{{}, {}};
  box.add(ground.inside(opposite));
  if (box.size().x > 0 && box.size().y > 0) ground.shape_ = Shape::of(box);
  return ground;
}

Ground Ground::stroke(const std::vector<Point>& line, double radius) {
  const Ground start(line.front(), Region());
  const auto width = static_cast<float>(radius);
  // The extra point gives a single click the two points that a line needs.
  Line points{{width / 100, 0}};
  for (const Point point : line) {
    points.push_back(start.inside(point));
  }
  return {line.front(), Region::along(points, width).simplified(width / 20)};
}

std::vector<std::vector<Point>> Ground::rings() const {
  std::vector<std::vector<Point>> all;
  for (const Ring& ring : shape_.rings) {
    std::vector<Point>& points = all.emplace_back(1, outside(ring.back()));
    for (const Vec2 point : ring) {
      points.push_back(outside(point));
    }
  }
  return all;
}

Vec2 Ground::inside(Point point) const {
  return {static_cast<float>(point.x - origin_.x), static_cast<float>(point.y - origin_.y)};
}

Region Ground::inside(const Ground& other) const {
  Shape shape = other.shape_;
  for (Ring& ring : shape.rings) {
    for (Vec2& point : ring) {
      point = inside(other.outside(point));
    }
  }
  return Region(shape);
}

}  // namespace throng::studio
