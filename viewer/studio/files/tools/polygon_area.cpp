#include "viewer/studio/files/tools/polygon_area.h"

namespace throng::studio {

PolygonArea::PolygonArea(const std::string& wkt) {
  try {
    const WktPolygon polygon(wkt);
    origin_ = {std::round(polygon.centre_x()), std::round(polygon.centre_y())};
    shape_ = polygon.relative_to(origin_.x, origin_.y);
  } catch (const InputError&) {
    shape_ = {};
  }
}

PolygonArea PolygonArea::box(ScenarioPoint corner, ScenarioPoint opposite) {
  PolygonArea area(corner, Region());
  Box box{{}, {}};
  box.add(area.to_local(opposite));
  if (box.size().x > 0 && box.size().y > 0) area.shape_ = Shape::of(box);
  return area;
}

PolygonArea PolygonArea::stroke(const std::vector<ScenarioPoint>& line, double radius) {
  const PolygonArea start(line.front(), Region());
  const auto width = static_cast<float>(radius);
  // The extra point gives a single click the two points that a line needs.
  Line points{{width / 100, 0}};
  for (const ScenarioPoint point : line) {
    points.push_back(start.to_local(point));
  }
  return {line.front(), Region::along(points, width).simplified(width / 20)};
}

PolygonArea::Rings PolygonArea::rings() const {
  Rings all;
  for (const Ring& ring : shape_.rings) {
    std::vector<ScenarioPoint>& points = all.emplace_back(1, to_global(ring.back()));
    for (const Vec2 point : ring) {
      points.push_back(to_global(point));
    }
  }
  return all;
}

Region PolygonArea::to_local(const PolygonArea& other) const {
  Shape shape = other.shape_;
  for (Ring& ring : shape.rings) {
    for (Vec2& point : ring) {
      point = to_local(other.to_global(point));
    }
  }
  return Region(shape);
}

}  // namespace throng::studio
