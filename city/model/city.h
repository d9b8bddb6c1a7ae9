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

/// What can be neither walked nor seen through: a building without an inside, or a scene's wall.
struct Solid {
  std::string name;
  Level level = ground_level;
  Shape shape;
  float height = 0;

  static auto fields(auto& self) {
    return std::tie(self.name, self.level, self.shape, self.height);
  }
};

/// The way into a building that has no modelled floor. It is on the ground level.
struct Entrance {
  SolidId building;
  /// On the building's outline.
  Vec2 door;
  /// Just outside, where a person stands before going in and after coming out.
  Vec2 doorstep;
  /// The first shop that is reached through it, if any.
  PlaceId shop;
  /// The kind of object that the map shows in it, if any.
  std::string kind_of_door;

  static auto fields(auto& self) {
    return std::tie(self.building, self.door, self.doorstep, self.shop, self.kind_of_door);
  }
};

/// A point where a route to a place can end. It is on the place's level.
struct Access {
  Vec2 point;
  NetworkId network;
  /// None for a place that is walked into.
  EntranceId entrance;

  static auto fields(auto& self) { return std::tie(self.point, self.network, self.entrance); }
};

/// Somewhere that people go to.
struct Place {
  std::string name;
  std::string kind;
  /// Whoever stands in this shape, on the level of `position`, is in the place.
  Shape shape;
  /// In the shape. Those who have gone indoors are here.
  Position position;
  Activities activities = 0;
  /// Empty if the place cannot be reached on foot.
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
  /// Those that a box touches, in order.
  static std::vector<TileKey> over(const Box& box, Level level);
  Box bounds() const;
  friend auto operator<=>(TileKey, TileKey) = default;
  static auto fields(auto& self) { return std::tie(self.level, self.row, self.column); }
};

using TileId = Id<struct TileTag>;

struct TileMesh {
  /// Detour's data, in coordinates from the tile's south-west corner. Empty if nobody fits there.
  std::string data;
  /// By Detour's area number, less one.
  std::vector<GroundTags> tags;

  static auto fields(auto& self) { return std::tie(self.data, self.tags); }
};

/// A square of ground, compiled without regard to any other.
struct Tile {
  TileKey key;
  /// The exact walkable ground. It reaches a little beyond the tile.
  Shape floor;
  TileMesh mesh;

  static auto fields(auto& self) { return std::tie(self.key, self.floor, self.mesh); }
};

/// A 3D scene's staircases and ramps have levels of their own, numbered from this.
inline constexpr Level first_staircase = 100;

/// What a level has besides its tiles.
struct Sheet {
  /// The height of its ground, where no slope says otherwise.
  float height = 0;
  /// The edge of its walkable ground, which is on their left: walls, kerbs and banks alike.
  std::vector<Segment> walls;

  static auto fields(auto& self) { return std::tie(self.height, self.walls); }
};

/// Ground whose height changes evenly along `run`, or is not that of its sheet.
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

/// A point where two levels both have ground, at the same height, so that one can step from one to
/// the other.
struct Joint {
  Vec2 point;
  std::array<Level, 2> levels{};

  static auto fields(auto& self) { return std::tie(self.point, self.levels); }
};

/// Somewhere to stand out of sight, or out of the rain.
struct Refuge {
  enum class Kind : std::uint8_t { cover, shelter };

  Kind kind = Kind::cover;
  Position position;

  static auto fields(auto& self) { return std::tie(self.kind, self.position); }
};

/// A point where something carries people from any of its levels to any other.
struct Shaft {
  Vec2 point;
  std::vector<Level> levels;

  bool operator==(const Shaft&) const = default;
  static auto fields(auto& self) { return std::tie(self.point, self.levels); }
};

/// Something in a 3D scene that is not ground, or a smart object that a map shows.
struct Prop {
  enum class Role : std::uint8_t { shown, obstacle, smart_object };

  Role role = Role::shown;
  /// For a smart object, what it is.
  std::string kind;
  std::string name;
  Position position;
  /// The way that its front faces, in degrees anticlockwise from east.
  float heading = 0;
  /// Those that its kind does not have are passed over.
  std::map<std::string, double> settings;

  static auto fields(auto& self) {
    return std::tie(self.role, self.kind, self.name, self.position, self.heading, self.settings);
  }
};

/// A point on a built-up street, from which a person can set out. It is on the ground level.
struct StreetSpot {
  Vec2 point;
  NetworkId network;

  static auto fields(auto& self) { return std::tie(self.point, self.network); }
};

enum class Side : std::uint8_t { right, left };

struct City {
  Origin origin;
  Side driving_side = Side::right;
  /// Made from a drawing rather than a map, and so meshed more finely.
  bool is_drawn = false;
  Table<AreaId, Area> areas;
  Table<SolidId, Solid> solids;
  Table<PlaceId, Place> places;
  Table<EntranceId, Entrance> entrances;
  /// In order of key.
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

  /// None if there is no ground there.
  TileId tile_with(TileKey key) const;
  bool is_walkable(Position at) const;
  /// From the user's own coordinates. Throws InputError if it is out of range, or on no level.
  Position position_at(double x, double y, std::int32_t level) const;
  /// The area's own name, or that of the street it is a part of.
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
