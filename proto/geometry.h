#pragma once

#include "base/position.h"
#include "base/shape.h"
#include "proto/common.pb.h"

namespace throng::proto {

inline Vec2 from_wire(const Point& point) {
  return {point.x(), point.y()};
}

inline void to_wire(Vec2 from, Point& point) {
  point.set_x(from.x);
  point.set_y(from.y);
}

inline Position position_of(const Point& point) {
  return {from_wire(point), static_cast<Level>(point.level())};
}

inline void to_wire(Position from, Point& point) {
  to_wire(from.point, point);
  point.set_level(from.level);
}

inline void to_wire(std::string_view name, std::string_view kind, Label& label) {
  label.set_name(std::string(name));
  label.set_kind(std::string(kind));
}

inline Shape from_wire(const Polygons& polygons) {
  Shape shape;
  for (const Polygons::Ring& source : polygons.rings()) {
    Ring& ring = shape.rings.emplace_back();
    for (const Point& point : source.points()) {
      ring.push_back(from_wire(point));
    }
  }
  return shape;
}

inline void to_wire(const Shape& shape, Polygons& polygons) {
  for (const Ring& source : shape.rings) {
    Polygons::Ring& ring = *polygons.add_rings();
    for (const Vec2 point : source) {
      to_wire(point, *ring.add_points());
    }
  }
}

}  // namespace throng::proto
