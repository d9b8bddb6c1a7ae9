#include "base/shape.h"

namespace throng::inline base {

Shape Shape::of(const Box& box) {
  return {{{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}}};
}

Shape Shape::disc(Vec2 centre, float radius) {
  constexpr float tan_22_5_degrees = 0.41421356F;
  Ring ring;
  Vec2 outwards{radius, 0};
  for (int quarter = 0; quarter < 4; ++quarter) {
    ring.push_back(centre + outwards + right_of(outwards) * tan_22_5_degrees);
    ring.push_back(centre + outwards + left_of(outwards) * tan_22_5_degrees);
    outwards = left_of(outwards);
  }
  return {{ring}};
}

Box Shape::bounds() const {
  Box box;
  for_each_edge([&](const Segment& edge) { box.add(edge.to); });
  return box;
}

float Shape::area() const {
  float total = 0;
  for (const Ring& ring : rings) {
    total += signed_area(ring);
  }
  return total;
}

bool Shape::contains(Vec2 point) const {
  bool inside = false;
  for_each_edge([&](const Segment& edge) {
    const bool rises = edge.to.y > point.y;
    if (rises == (edge.from.y > point.y)) return;
    if ((cross(edge.to - edge.from, point - edge.from) > 0) == rises) inside = !inside;
  });
  return inside;
}

Segment Shape::edge_nearest_to(Vec2 point) const {
  Segment nearest;
  float min_distance = infinity;
  for_each_edge([&](const Segment& edge) {
    const float squared_distance = distance_squared(edge.nearest_to(point), point);
    if (squared_distance < min_distance) {
      min_distance = squared_distance;
      nearest = edge;
    }
  });
  return nearest;
}

bool has_edge_in(const Shape& shape, const Box& box) {
  return shape.any_edge([&](const Segment& edge) { return clip(edge, box); });
}

float signed_area(const Ring& ring) {
  float twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    twice += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  }
  return twice / 2;
}

float length(std::span<const Vec2> line) {
  float total = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    total += distance(line[i - 1], line[i]);
  }
  return total;
}

Vec2 point_along(std::span<const Vec2> line, float offset) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const float piece = distance(line[i - 1], line[i]);
    if (offset < piece && piece > 0) {
      return lerp(line[i - 1], line[i], std::max(offset, 0.0F) / piece);
    }
    offset -= piece;
  }
  return line.back();
}

}  // namespace throng::inline base
