#pragma once

// What every kind of input is turned into, and what the compiler makes a city from.

#include <map>

#include "city/model/city.h"

namespace throng::city {

/// What a shape does to the walkable ground.
enum class Ground : std::uint8_t {
  /// Walkable at a cost, except in water or on a carriageway.
  lawn,
  /// Walkable, except in water or on a carriageway.
  square,
  /// Walkable, except on a carriageway.
  roadside,
  /// Walkable, also over water and carriageways.
  path,
  /// Walkable exactly as drawn, even through a building.
  passage,
  carriageway,
  water,
  /// Bars lawns and squares.
  fence,
  building,
};

struct GroundPiece {
  Ground ground = Ground::path;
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
  AreaId building;
  bool is_shop = false;
};

/// Counts of what an import met, by description.
struct ImportReport {
  using Counts = std::map<std::string, std::size_t>;

  Counts found;
  Counts inferred;
  Counts left_out;
};

struct Plan {
  explicit Plan(std::string city_name);

  /// Adds an area together with what it does to the ground.
  AreaId add_area(Area area, Ground effect);

  Origin origin;
  Table<AreaId, Area> areas;
  std::vector<GroundPiece> ground;
  std::vector<Door> doors;
  std::vector<Site> sites;
  /// Where people could set out from, if there turns out to be ground.
  std::vector<Vec2> street_points;
  /// A drawn floor is meshed more finely than a map, and keeps even its smallest islands.
  bool is_drawn_floor = false;
  ImportReport report;
};

/// A scenario's `walkable` polygon.
Plan plan_floor(const Shape& floor, const Origin& origin);

/// A scenario's `[[place]]`.
Site site_of_area(std::string name, std::string kind, Shape shape);

}  // namespace throng::city
