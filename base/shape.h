#pragma once

#include <span>
#include <vector>

#include "base/check.h"
#include "base/fields.h"
#include "base/geometry.h"

namespace throng::inline base {

using Line = std::vector<Vec2>;

/// A closed polyline whose first point is not repeated at the end.
using Ring = std::vector<Vec2>;

/// Any number of polygons with holes. Each outline runs anticlockwise and is followed by its holes,
/// which run clockwise, so the inside is always on the left.
struct Shape {
  std::vector<Ring> rings;

  static Shape of(const Box& box);
  /// An octagon that touches the circle from outside.
  static Shape disc(Vec2 centre, float radius);

  bool empty() const { return rings.empty(); }
  Box bounds() const;
  float area() const;
  bool contains(Vec2 point) const;
  /// Returns the nearest edge of the boundary. The shape must not be empty.
  Segment edge_nearest_to(Vec2 point) const;

  void for_each_edge(auto&& visit) const {
    for (const Ring& ring : rings) {
      Vec2 previous = ring.back();
      for (const Vec2 point : ring) {
        visit(Segment{previous, point});
        previous = point;
      }
    }
  }

  bool any_edge(auto&& is_wanted) const {
    bool is_found = false;
    for_each_edge([&](const Segment& edge) { is_found = is_found || is_wanted(edge); });
    return is_found;
  }

  void validate_fields() const { THRONG_ASSERT(std::ranges::none_of(rings, std::ranges::empty)); }
  THRONG_FIELDS(rings);
};

bool has_edge_in(const Shape& shape, const Box& box);
/// Whether any part of the shape lies in the box.
inline bool touches(const Shape& shape, const Box& box) {
  return has_edge_in(shape, box) || shape.contains(box.low);
}

/// The area is positive for an anticlockwise ring.
float signed_area(const Ring& ring);
float length(std::span<const Vec2> line);
/// Returns the point at a distance along a polyline, clamped to its ends.
Vec2 point_along(std::span<const Vec2> line, float offset);

/// The vector between the two neighbours of a polyline's point. An end is its own neighbour.
inline Vec2 tangent_at(std::span<const Vec2> line, std::size_t index) {
  return line[std::min(index + 1, line.size() - 1)] - line[std::max<std::size_t>(index, 1) - 1];
}

/// Divides the segment into equal pieces no longer than `spacing`, and visits their midpoints.
void for_each_sample(const Segment& segment, float spacing, auto&& visit) {
  const int pieces = floor_to_int(segment.length() / spacing) + 1;
  for (int piece = 0; piece < pieces; ++piece) {
    visit(segment.at((static_cast<float>(piece) + 0.5F) / static_cast<float>(pieces)));
  }
}

}  // namespace throng::inline base
