#pragma once

// Statistics of a set of positions.

#include <numeric>
#include <span>

#include "base/geometry.h"

namespace throng::tests {

inline Vec2 centre_of(std::span<const Vec2> points) {
  return std::accumulate(points.begin(), points.end(), Vec2{}) / static_cast<float>(points.size());
}

inline Box bounds_of(std::span<const Vec2> points) {
  Box box;
  for (const Vec2 point : points) {
    box.add(point);
  }
  return box;
}

inline float min_spacing(std::span<const Vec2> points) {
  float smallest = infinity;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      smallest = std::min(smallest, distance(points[a], points[b]));
    }
  }
  return smallest;
}

inline float max_distance_from(Vec2 centre, std::span<const Vec2> points) {
  float largest = 0;
  for (const Vec2 point : points) {
    largest = std::max(largest, distance(point, centre));
  }
  return largest;
}

}  // namespace throng::tests
