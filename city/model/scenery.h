#pragma once

// The visual details of a city. No simulation result depends on them.

#include <map>

#include "base/position.h"
#include "base/shape.h"
#include "city/model/scene.h"

namespace throng::city {

/// How the viewer draws a building from a map.
struct BuildingAppearance {
  enum class Style : std::uint8_t { house, block, office, hall, shed };
  enum class Roof : std::uint8_t { flat, pitched };

  Style style = Style::block;
  Roof roof = Roof::flat;
  std::uint16_t storeys = 1;
  /// The colours are unset if the map does not give them.
  std::optional<Rgb> wall_colour;
  std::optional<Rgb> roof_colour;

  THRONG_FIELDS(style, roof, storeys, wall_colour, roof_colour);
};

/// The surface of ground that is not a street, a square or a park.
struct LandCover {
  /// Where two overlap, the kind listed later is drawn on top.
  enum class Kind : std::uint8_t { sea, paving, grass, wood, sand, pitch };

  Kind kind = Kind::grass;
  Shape shape;

  THRONG_FIELDS(kind, shape);
};

/// A road marking, a railway track or a barrier, drawn along a polyline.
struct LinearFeature {
  enum class Kind : std::uint8_t { lane_line, zebra, rails, fence, wall, hedge };

  Kind kind = Kind::lane_line;
  Level level = ground_level;
  Line line;
  /// Only a zebra crossing has a width. Its line runs from kerb to kerb, or a little beyond.
  float width = 0;

  THRONG_FIELDS(kind, level, line, width);
};

struct Tree {
  Vec2 point;
  /// The height is zero if the map does not give it.
  float height = 0;

  THRONG_FIELDS(point, height);
};

/// A part of a 3D scene, as it was modelled.
struct SceneModel {
  /// The node's role, as named in docs/scenes.md.
  std::string role;
  /// True for a building with no interior, which the viewer never cuts open.
  bool is_closed = false;
  std::vector<Triangle> triangles;
  /// There is one colour per triangle.
  std::vector<std::optional<Rgb>> colours;

  THRONG_FIELDS(role, is_closed, triangles, colours);
};

struct Scenery {
  /// For a map, there is one entry per solid, in the same order.
  std::vector<BuildingAppearance> buildings;
  /// The union of each level's carriageways, whose boundary is the kerb.
  std::map<Level, Shape> asphalt;
  std::vector<LandCover> land_covers;
  std::vector<LinearFeature> linear_features;
  std::vector<Tree> trees;
  /// If there are any models, the viewer draws them instead of all the other scenery.
  std::vector<SceneModel> models;

  THRONG_FIELDS(buildings, asphalt, land_covers, linear_features, trees, models);
};

}  // namespace throng::city
