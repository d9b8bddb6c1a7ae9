#pragma once

// From triangles to shapes on the plan.

#include <optional>
#include <span>

#include "base/region/region.h"
#include "city/model/city.h"
#include "city/model/scene.h"

namespace throng::city {

struct Heights {
  float low = infinity;
  float high = -infinity;
};

Heights heights_of(std::span<const Triangle> triangles);

/// The triangles that can be stood on: not steep, and with none of the others above them.
std::vector<Triangle> top_faces(std::span<const Triangle> triangles);

/// What they cover, seen from above.
Region footprint_of(std::span<const Triangle> triangles);
Region hull_of(std::span<const Triangle> triangles);
/// What they cover between two heights, where an upright face counts as a thin line.
Region slice_of(std::span<const Triangle> triangles, Heights between);

/// The plane of a top face.
Slope slope_of(const Triangle& triangle, Level level);

}  // namespace throng::city
