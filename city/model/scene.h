#pragma once

// A 3D scene with all its transforms applied, as the scene converter hands it to the importer.

#include <array>
#include <string>
#include <vector>

#include "base/geometry.h"

namespace throng::city {

struct Vertex {
  Vec2 point;
  /// Up.
  float z = 0;

  static auto fields(auto& self) { return std::tie(self.point, self.z); }
};

using Triangle = std::array<Vertex, 3>;

struct ScenePart {
  /// The names of the nodes that lead to it, outermost first.
  std::vector<std::string> path;
  std::vector<Triangle> triangles;

  static auto fields(auto& self) { return std::tie(self.path, self.triangles); }
};

struct Scene {
  std::vector<ScenePart> parts;

  static auto fields(auto& self) { return std::tie(self.parts); }
};

}  // namespace throng::city
