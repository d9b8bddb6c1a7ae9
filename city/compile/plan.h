#pragma once

// What every kind of input is turned into, and what the compiler makes a city from.

#include <functional>

#include "city/model/city.h"

namespace throng::city {

/// What a shape does to the walkable ground of its level.
enum class Ground : std::uint8_t {
  /// Walkable, except on a carriageway or a barrier.
  open,
  /// Walkable, except on a carriageway.
  roadside,
  /// Walkable, also over barriers and carriageways, but not through fences.
  path,
  /// Walkable exactly as drawn, even through a building.
  passage,
  carriageway,
  /// Water or a railway.
  barrier,
  /// Only a passage or a roadside, whose line is a guess, leads through it.
  fence,
  building,
  /// Nothing does.
  locked_gate,
};

struct GroundPiece {
  Ground ground = Ground::path;
  Level level = ground_level;
  Shape shape;
};

/// A leaf of the area tree as drawn, before it is cut to its blocks and to those that lie over it.
struct Lot {
  AreaKind kind = AreaKind::yard;
  /// That of its street if it is part of one, and else its own.
  std::string name;
  Level level = ground_level;
  Shape shape;
};

struct Block {
  std::string name;
  std::string quarter;
  Shape shape;
};

/// An entrance that is kept if it can be reached.
struct Door {
  Entrance entrance;
  /// A guess for the building as a whole, dropped if a mapped entrance serves.
  bool is_fallback = false;
};

/// A place whose accesses are still to be found.
struct Site {
  enum class Form : std::uint8_t {
    /// Reached wherever its shape has ground.
    open_area,
    /// A point in the open, reached at the nearest ground.
    open_point,
    /// Reached through any entrance of `building`.
    whole_building,
    /// Reached through the nearest entrance of `building`.
    in_building,
  };

  Place place;
  Form form = Form::open_area;
  SolidId building;
};

/// Where two levels are meant to be joined, wherever both turn out to have ground in it.
struct JointZone {
  std::array<Level, 2> levels{};
  Shape shape;
};

/// What an import met: counts by description, and the few things that are worth naming.
struct ImportReport {
  using Counts = std::map<std::string, std::size_t>;

  Counts found;
  Counts inferred;
  Counts left_out;
  std::vector<std::string> notes;
};

struct Plan {
  /// Adds a leaf together with what it does to the ground.
  void add(Lot lot, Ground effect);
  /// Plans one object of the input. If its shape defeats the geometry, it is counted and left out.
  void attempt(const std::function<void()>& plan_one);

  std::string name;
  /// What needs no compiling is put straight here: the origin, solids, slopes, roads and so on.
  City city;
  std::vector<Block> blocks;
  std::vector<Lot> lots;
  std::vector<GroundPiece> ground;
  std::vector<Door> doors;
  std::vector<Site> sites;
  std::vector<JointZone> joint_zones;
  /// The lines of fences, banks and railways on the ground level.
  std::vector<Segment> barriers;
  /// What can be done at single points, such as sitting on a bench.
  std::vector<std::pair<Position, Activities>> amenities;
  /// Where people could shelter, or set out from, if there turns out to be ground.
  std::vector<Position> shelter_points;
  std::vector<Vec2> street_points;
  ImportReport report;
};

/// A scenario's `walkable` polygon.
Plan plan_floor(const Shape& floor, const Origin& origin);

/// Points spread evenly over a box, and not too many.
std::vector<Vec2> points_over(const Box& box);

/// What can be done at a place of that kind, such as `bakery` or `park`.
Activities activities_at(std::string_view kind);

Site site_of_area(std::string name, std::string kind, Shape shape, Level level = ground_level);
Site site_of_point(std::string name, std::string kind, Position position, SolidId building = {});

}  // namespace throng::city
