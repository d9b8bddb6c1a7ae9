#pragma once

// A 3D scene with all its transforms applied, as the scene converter hands it to the importer.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace throng::city {

struct Vertex {
  Vec2 point;
  /// The height, in metres.
  float z = 0;

  THRONG_FIELDS(point, z);
};

using Triangle = std::array<Vertex, 3>;

/// A colour as 0xRRGGBB.
using Rgb = std::uint32_t;

struct ScenePart {
  /// The names of the scene graph nodes that lead to this part, outermost first.
  std::vector<std::string> path;
  std::vector<Triangle> triangles;
  /// One colour per triangle, unset if the triangle has no material.
  std::vector<std::optional<Rgb>> colours;

  THRONG_FIELDS(path, triangles, colours);
};

struct Scene {
  std::vector<ScenePart> parts;

  THRONG_FIELDS(parts);
};

}  // namespace throng::city
