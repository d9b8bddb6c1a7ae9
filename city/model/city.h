#pragma once

// The compiled city: plain data that never changes during a run.

#include <map>
#include <vector>

#include "city/model/area.h"
#include "city/model/ground_tags.h"
#include "city/model/origin.h"
#include "city/model/road_graphs.h"
#include "city/model/scenery.h"

namespace throng::city {

using SolidId = Id<struct SolidTag>;

/// Blocks both walking and sight: a building with no modelled interior, or a wall of a 3D scene.
struct Solid {
  std::string name;
  Level level = ground_level;
  Shape shape;
  float height = 0;

  static auto fields(auto& self) {
    return std::tie(self.name, self.level, self.shape, self.height);
  }
};

/// The way into a building that has no modelled interior. Entrances are on the ground level.
struct Entrance {
  SolidId building;
  /// A point on the building's outline.
  Vec2 door;
  /// The point just outside the door where a person stands before entering and after leaving.
  Vec2 doorstep;
  /// The first shop that is reached through this entrance, if any.
  PlaceId shop;
  /// The kind of door object that the map shows here, or an empty string.
  std::string kind_of_door;

  static auto fields(auto& self) {
    return std::tie(self.building, self.door, self.doorstep, self.shop, self.kind_of_door);
  }
};

/// A point where a route to a place can end. It lies on the place's level.
struct Access {
  Vec2 point;
  NetworkId network;
  /// The id is invalid for a place that people walk into without a door.
  EntranceId entrance;

  static auto fields(auto& self) { return std::tie(self.point, self.network, self.entrance); }
};

/// A destination that people can go to.
struct Place {
  std::string name;
  std::string kind;
  /// A person is in the place when standing in this shape, on the level of `position`.
  Shape shape;
  /// A point inside the shape. People who have gone indoors are located here.
  Position position;
  Activities activities = 0;
  /// The list is empty if the place cannot be reached on foot.
  std::vector<Access> accesses;

  const std::string& label() const { return name.empty() ? kind : name; }
  bool holds(Position at) const { return at.level == position.level && shape.contains(at.point); }
  static auto fields(auto& self) {
    return std::tie(self.name, self.kind, self.shape, self.position, self.activities,
                    self.accesses);
  }
};

inline constexpr float tile_size = 51.2F;

struct TileKey {
  Level level = ground_level;
  std::int32_t row = 0;
  std::int32_t column = 0;

  static TileKey of(Position at) {
    return {at.level, floor_to_int(at.point.y / tile_size), floor_to_int(at.point.x / tile_size)};
  }
  /// Returns the keys of the tiles that a box touches, in ascending order.
  static std::vector<TileKey> over(const Box& box, Level level);
  Box bounds() const;
  friend auto operator<=>(TileKey, TileKey) = default;
  static auto fields(auto& self) { return std::tie(self.level, self.row, self.column); }
};

using TileId = Id<struct TileTag>;

struct TileMesh {
  /// Detour's data, relative to the tile's south-west corner. Empty if no person fits there.
  std::string data;
  /// The tags of each Detour area id, indexed by that id minus one.
  std::vector<GroundTags> tags;

  static auto fields(auto& self) { return std::tie(self.data, self.tags); }
};

/// A square of ground that is compiled independently of all other tiles.
struct Tile {
  TileKey key;
  /// The exact walkable ground, which extends a little beyond the tile.
  Shape floor;
  TileMesh mesh;

  static auto fields(auto& self) { return std::tie(self.key, self.floor, self.mesh); }
};

/// Each staircase and ramp of a 3D scene has its own level, numbered from this one.
inline constexpr Level first_staircase = 100;

struct Sheet {
  /// The height of the level's ground in metres, except where a slope overrides it.
  float height = 0;
  /// The edges of the walkable ground (walls, kerbs and banks), each with the ground on its left.
  std::vector<Segment> walls;

  static auto fields(auto& self) { return std::tie(self.height, self.walls); }
};

/// Ground whose height differs from its level's, and changes linearly along `run`.
struct Slope {
  Level level = ground_level;
  Shape footprint;
  Segment run;
  float from_height = 0;
  float to_height = 0;

  float height_at(Vec2 point) const {
    return from_height + (to_height - from_height) * run.share_nearest_to(point);
  }
  static auto fields(auto& self) {
    return std::tie(self.level, self.footprint, self.run, self.from_height, self.to_height);
  }
};

/// A point where two levels both have ground at the same height, so that a person can step from one
/// level to the other.
struct Joint {
  Vec2 point;
  std::array<Level, 2> levels{};

  static auto fields(auto& self) { return std::tie(self.point, self.levels); }
};

/// A point that gives cover from sight, or shelter from rain.
struct Refuge {
  enum class Kind : std::uint8_t { cover, shelter };

  Kind kind = Kind::cover;
  Position position;

  static auto fields(auto& self) { return std::tie(self.kind, self.position); }
};

/// A point where a lift or a similar object carries people between any two of the listed levels.
struct Shaft {
  Vec2 point;
  std::vector<Level> levels;

  bool operator==(const Shaft&) const = default;
  static auto fields(auto& self) { return std::tie(self.point, self.levels); }
};

/// An item of a 3D scene that is not ground, or a smart object that a map shows.
struct Prop {
  enum class Role : std::uint8_t { shown, obstacle, smart_object };

  Role role = Role::shown;
  /// The kind of smart object, if the prop is one.
  std::string kind;
  std::string name;
  Position position;
  /// The direction that the prop faces, in degrees anticlockwise from east.
  float heading = 0;
  /// Settings that the object's kind does not have are ignored.
  std::map<std::string, double> settings;

  static auto fields(auto& self) {
    return std::tie(self.role, self.kind, self.name, self.position, self.heading, self.settings);
  }
};

/// A point on a built-up street, on the ground level, where a person can spawn.
struct StreetSpot {
  Vec2 point;
  NetworkId network;

  static auto fields(auto& self) { return std::tie(self.point, self.network); }
};

enum class Side : std::uint8_t { right, left };

struct City {
  Origin origin;
  Side driving_side = Side::right;
  /// True for a 3D scene or a `walkable` polygon, which get a finer navmesh than a map does.
  bool is_drawn = false;
  Table<AreaId, Area> areas;
  Table<SolidId, Solid> solids;
  Table<PlaceId, Place> places;
  Table<EntranceId, Entrance> entrances;
  /// The tiles are sorted by key.
  Table<TileId, Tile> tiles;
  std::map<Level, Sheet> sheets;
  std::vector<Slope> slopes;
  std::vector<Joint> joints;
  std::vector<Shaft> shafts;
  RoadGraphs roads;
  std::vector<Refuge> refuges;
  std::vector<Prop> props;
  std::vector<StreetSpot> street_spots;
  Scenery scenery;

  /// Returns an invalid id if the tile has no ground.
  TileId tile_with(TileKey key) const;
  bool is_walkable(Position at) const;
  /// Converts from user coordinates. Throws InputError if out of range or on an unknown level.
  Position position_at(double x, double y, std::int32_t level) const;
  /// The name of the street that the area is part of, or else the area's own name.
  const std::string& display_name(const Area& area) const {
    return area.parent && areas[area.parent].kind == AreaKind::street ? areas[area.parent].name
                                                                      : area.name;
  }

  static auto fields(auto& self) {
    return std::tie(self.origin, self.driving_side, self.is_drawn, self.areas, self.solids,
                    self.places, self.entrances, self.tiles, self.sheets, self.slopes, self.joints,
                    self.shafts, self.roads, self.refuges, self.props, self.street_spots,
                    self.scenery);
  }
};

}  // namespace throng::city
