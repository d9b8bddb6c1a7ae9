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

inline float least_spacing(std::span<const Vec2> points) {
  float least = infinity;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      least = std::min(least, distance(points[a], points[b]));
    }
  }
  return least;
}

inline float reach_from(Vec2 centre, std::span<const Vec2> points) {
  float most = 0;
  for (const Vec2 point : points) {
    most = std::max(most, distance(point, centre));
  }
  return most;
}

}  // namespace throng::tests
