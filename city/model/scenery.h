#pragma once

// What a city looks like, beyond what walking needs. Nothing in a run depends on it.

#include <map>

#include "base/position.h"
#include "base/shape.h"
#include "city/model/scene.h"

namespace throng::city {

/// How a building of a map is built.
struct Architecture {
  enum class Style : std::uint8_t { house, block, office, hall, shed };
  enum class Roof : std::uint8_t { flat, pitched };

  Style style = Style::block;
  Roof roof = Roof::flat;
  std::uint16_t storeys = 1;
  /// Unset where the map does not say.
  std::optional<Rgb> wall_colour;
  std::optional<Rgb> roof_colour;

  static auto fields(auto& self) {
    return std::tie(self.style, self.roof, self.storeys, self.wall_colour, self.roof_colour);
  }
};

/// What lies on ground that is no street, square or park.
struct Cover {
  /// Where they overlap, a later kind lies on top.
  enum class Kind : std::uint8_t { sea, paving, grass, wood, sand, pitch };

  Kind kind = Kind::grass;
  Shape shape;

  static auto fields(auto& self) { return std::tie(self.kind, self.shape); }
};

/// Something long that lies or stands on the ground.
struct Strip {
  enum class Kind : std::uint8_t { lane_line, zebra, rails, fence, wall, hedge };

  Kind kind = Kind::lane_line;
  Level level = ground_level;
  Line line;
  /// For a zebra crossing, whose line runs from kerb to kerb or beyond.
  float width = 0;

  static auto fields(auto& self) { return std::tie(self.kind, self.level, self.line, self.width); }
};

struct Tree {
  Vec2 point;
  /// Zero where the map does not say.
  float height = 0;

  static auto fields(auto& self) { return std::tie(self.point, self.height); }
};

/// A part of a 3D scene, as it was modelled.
struct Model {
  /// Its role, as docs/scenes.md names them.
  std::string role;
  /// A building that has no inside, and so is never cut open.
  bool is_closed = false;
  std::vector<Triangle> triangles;
  /// One for each triangle.
  std::vector<std::optional<Rgb>> colours;

  static auto fields(auto& self) {
    return std::tie(self.role, self.is_closed, self.triangles, self.colours);
  }
};

struct Scenery {
  /// One for each of a map's solids, in their order.
  std::vector<Architecture> buildings;
  /// All carriageways as one shape, whose edge is the kerb.
  std::map<Level, Shape> asphalt;
  std::vector<Cover> covers;
  std::vector<Strip> strips;
  std::vector<Tree> trees;
  /// If there are any, they are all that is shown.
  std::vector<Model> models;

  static auto fields(auto& self) {
    return std::tie(self.buildings, self.asphalt, self.covers, self.strips, self.trees,
                    self.models);
  }
};

}  // namespace throng::city
