#pragma once

// The compiled city: plain data that never changes during a run.

#include <map>
#include <vector>

#include "city/model/area.h"
#include "city/model/ground_tags.h"
#include "city/model/origin.h"
#include "city/model/passage.h"
#include "city/model/road_graphs.h"
#include "city/model/scenery.h"
#include "city/model/timed_closure.h"

namespace throng::city {

using SolidId = Id<struct SolidTag>;

/// Blocks both walking and sight: a building with no modelled interior, or a wall of a 3D scene.
struct Solid {
  std::string name;
  Level level = ground_level;
  Shape shape;
  float height = 0;

  THRONG_FIELDS(name, level, shape, height);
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
  std::string door_kind;

  THRONG_FIELDS(building, door, doorstep, shop, door_kind);
};

/// A point where a route to a place can end. It lies on the place's level.
struct AccessPoint {
  Vec2 point;
  /// A label: points with the same one were connected when the city was compiled, and 0 is the
  /// largest network. Compare it only with other labels of this city, never with a WalkGraph's ids.
  NetworkId network;
  /// The id is invalid for a place that people walk into without a door.
  EntranceId entrance;

  THRONG_FIELDS(point, network, entrance);
};

/// A destination that people can go to.
struct Place {
  std::string name;
  std::string kind;
  /// A person is in the place when standing in this shape, on the level of `position`.
  Shape shape;
  /// A point inside the shape. People who have gone indoors are located here.
  Position position;
  PlaceActivities activities = 0;
  /// The list is empty if the place cannot be reached on foot.
  std::vector<AccessPoint> access_points;

  const std::string& label() const { return name.empty() ? kind : name; }
  bool contains(Position at) const {
    return at.level == position.level && shape.contains(at.point);
  }
  THRONG_FIELDS(name, kind, shape, position, activities, access_points);
};

inline constexpr float tile_size = 51.2F;
/// A tile's floor extends this many metres beyond the tile, so that the tile's edge is not a wall.
inline constexpr float tile_margin = 3;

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
  THRONG_FIELDS(level, row, column);
};

using TileId = Id<struct TileTag>;

struct TileMesh {
  /// Detour's data, relative to the tile's south-west corner. Empty if no person fits there.
  std::string data;
  /// The tags of each Detour area id, indexed by that id minus one.
  std::vector<GroundTags> tags;

  THRONG_FIELDS(data, tags);
};

/// A square of ground that is compiled independently of all other tiles.
struct Tile {
  TileKey key;
  /// The exact walkable ground, which extends a little beyond the tile.
  Shape floor;
  TileMesh mesh;

  THRONG_FIELDS(key, floor, mesh);
};

/// Each staircase and ramp of a 3D scene has its own level, numbered from this one.
inline constexpr Level first_staircase_level = 100;

struct LevelGeometry {
  /// The height of the level's ground in metres, except where a slope overrides it.
  float height = 0;
  /// The edges of the walkable ground (walls, kerbs and banks), each with the ground on its left.
  std::vector<Segment> walls;

  THRONG_FIELDS(height, walls);
};

/// Ground whose height differs from its level's, and changes linearly along `run`.
struct Slope {
  Level level = ground_level;
  Shape footprint;
  Segment run;
  float from_height = 0;
  float to_height = 0;

  float height_at(Vec2 point) const {
    return from_height + (to_height - from_height) * run.fraction_nearest_to(point);
  }
  THRONG_FIELDS(level, footprint, run, from_height, to_height);
};

/// A point where two levels both have ground at the same height, so that a person can step from one
/// level to the other.
struct Joint {
  Vec2 point;
  std::array<Level, 2> levels{};

  THRONG_FIELDS(point, levels);
};

/// A point that gives cover from sight, or shelter from rain.
struct Refuge {
  enum class Kind : std::uint8_t { cover, shelter };

  Kind kind = Kind::cover;
  Position position;

  THRONG_FIELDS(kind, position);
};

/// A point where a lift or a similar object carries people between any two of the listed levels.
struct Shaft {
  Vec2 point;
  std::vector<Level> levels;

  bool operator==(const Shaft&) const = default;
  THRONG_FIELDS(point, levels);
};

/// An item of a 3D scene that is not ground, or a smart object that a map shows.
struct Prop {
  enum class Role : std::uint8_t { decor, obstacle, smart_object };

  Role role = Role::decor;
  /// The kind of smart object, if the prop is one.
  std::string kind;
  std::string name;
  Position position;
  /// The direction that the prop faces, in degrees anticlockwise from east.
  float heading = 0;
  /// Settings that the object's kind does not have are ignored.
  std::map<std::string, double> settings;

  THRONG_FIELDS(role, kind, name, position, heading, settings);
};

/// A point on a built-up street, on the ground level, where a person can spawn.
struct SpawnPoint {
  Vec2 point;
  /// A label, as in AccessPoint.
  NetworkId network;

  THRONG_FIELDS(point, network);
};

enum class DrivingSide : std::uint8_t { right, left };

struct City {
  Origin origin;
  DrivingSide driving_side = DrivingSide::right;
  /// True for a 3D scene or a `walkable` polygon, which get a finer navmesh than a map does.
  bool is_authored = false;
  /// True for the built-in town, which is a map but owes nothing to OpenStreetMap.
  bool is_built_in = false;
  Table<AreaId, Area> areas;
  Table<SolidId, Solid> solids;
  Table<PlaceId, Place> places;
  Table<EntranceId, Entrance> entrances;
  /// The tiles are sorted by key.
  Table<TileId, Tile> tiles;
  std::map<Level, LevelGeometry> levels;
  std::vector<Slope> slopes;
  std::vector<Joint> joints;
  std::vector<Shaft> shafts;
  std::vector<Passage> passages;
  RoadGraphs roads;
  std::vector<Refuge> refuges;
  std::vector<Prop> props;
  std::vector<SpawnPoint> spawn_points;
  Scenery scenery;
  std::vector<TimedClosure> timed_closures;

  /// What every picture of the city must say about its source, if anything.
  std::string_view credit() const {
    return origin.is_georeferenced && !is_built_in ? "© OpenStreetMap contributors" : "";
  }
  /// Returns an invalid id if the tile has no ground.
  TileId find_tile(TileKey key) const;
  /// Returns the tiles that a box touches, in order of id.
  std::vector<TileId> tiles_over(const Box& box, Level level) const;
  bool is_walkable(Position at) const;
  /// Converts from user coordinates. Throws InputError if out of range or on an unknown level.
  Position position_at(double x, double y, std::int32_t level) const;
  /// The name of the street that the area is part of, or else the area's own name.
  const std::string& display_name(const Area& area) const {
    return area.parent && areas[area.parent].kind == AreaKind::street ? areas[area.parent].name
                                                                      : area.name;
  }

  THRONG_FIELDS(origin, driving_side, is_authored, areas, solids, places, entrances, tiles, levels,
                slopes, joints, shafts, passages, roads, refuges, props, spawn_points, scenery,
                is_built_in, timed_closures);
};

}  // namespace throng::city
