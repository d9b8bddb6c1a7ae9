#pragma once

// Projections of 3D triangles onto the ground plane.

#include <optional>
#include <span>

#include "base/region/region.h"
#include "city/model/city.h"
#include "city/model/scene.h"

namespace throng::city {

struct HeightRange {
  float low = infinity;
  float high = -infinity;
};

HeightRange heights_of(std::span<const Triangle> triangles);

/// Returns the triangles that can be stood on: those that are not steep and have none above them.
std::vector<Triangle> top_faces(std::span<const Triangle> triangles);

/// The area that the triangles cover, seen from above.
Region footprint_of(std::span<const Triangle> triangles);
Region hull_of(std::span<const Triangle> triangles);
/// The footprint of the parts between two heights. A vertical face counts as a thin line.
Region slice_of(std::span<const Triangle> triangles, HeightRange range);

/// Converts a top face to a Slope in the same plane.
Slope slope_of(const Triangle& triangle, Level level);

}  // namespace throng::city
