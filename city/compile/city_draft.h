#pragma once

// The intermediate form that every importer produces, and from which the compiler builds a city.

#include <functional>

#include "city/compile/import_report.h"
#include "city/model/city.h"

namespace throng::city {

/// How a shape affects the walkable ground of its level.
enum class GroundEffect : std::uint8_t {
  /// Walkable, except on a carriageway or a barrier.
  open,
  /// Walkable, except on a carriageway.
  roadside,
  /// Walkable, also over barriers and carriageways, but not through fences.
  path,
  /// Walkable exactly as drawn, even through a building.
  passage,
  carriageway,
  /// Water or a railway, which blocks only `open` ground.
  barrier,
  /// Blocks all ground except `passage` and `roadside`, whose position is only a guess.
  fence,
  building,
  /// Blocks every kind of ground.
  locked_gate,
};

struct GroundPiece {
  GroundEffect effect = GroundEffect::path;
  Level level = ground_level;
  Shape shape;
};

/// A leaf of the area tree as imported, before clipping to its blocks and to overlapping areas.
struct RawArea {
  AreaKind kind = AreaKind::yard;
  /// The street's name if the area is part of a street, or else the area's own name.
  std::string name;
  Level level = ground_level;
  Shape shape;
};

struct Block {
  std::string name;
  std::string quarter;
  Shape shape;
};

/// A candidate entrance, which is kept only if it can be reached.
struct DoorCandidate {
  Entrance entrance;
  /// True for a guessed main door, which is dropped if another door is as well connected.
  bool is_fallback = false;
  OpeningHours open;
};

/// A place whose access points have not been computed yet.
struct Site {
  enum class Form : std::uint8_t {
    /// The place is reached wherever its shape has walkable ground.
    open_area,
    /// The place is an outdoor point, and is reached at the nearest walkable ground.
    open_point,
    /// The place is reached through any entrance of `building`.
    whole_building,
    /// The place is reached through the nearest entrance of `building`.
    in_building,
  };

  Place place;
  Form form = Form::open_area;
  SolidId building;
  OpeningHours open;
};

/// An area in which two levels get joints, wherever both turn out to have ground.
struct JointZone {
  std::array<Level, 2> levels{};
  Shape shape;
};

struct CityDraft {
  /// Adds a raw area, and a ground piece of the same shape.
  void add(RawArea raw_area, GroundEffect effect);
  /// Runs the import of one object. On a GeometryError, the object is counted as left out.
  void try_import(const std::function<void()>& import_one);
  /// The bounds of the raw areas.
  Box extent() const;

  std::string name;
  /// Importers write here whatever needs no compiling: the origin, solids, slopes, roads and so on.
  City city;
  std::vector<Block> blocks;
  std::vector<RawArea> raw_areas;
  std::vector<GroundPiece> ground;
  std::vector<DoorCandidate> doors;
  std::vector<Site> sites;
  std::vector<JointZone> joint_zones;
  /// The lines of fences, banks and railways on the ground level.
  std::vector<Segment> barriers;
  /// Activities that are available at single points, such as sitting on a bench.
  std::vector<std::pair<Position, PlaceActivities>> amenities;
  /// Candidate shelters and spawn points, which are kept if they turn out to be walkable.
  std::vector<Position> shelter_candidates;
  std::vector<Vec2> spawn_candidates;
  ImportReport report;
};

/// Makes a draft from a scenario's `walkable` polygon.
CityDraft draft_floor(const Shape& floor, const Origin& origin);

/// Returns an even grid of points over a box, about 1 m apart but at most about 300 across.
std::vector<Vec2> points_over(const Box& box);

/// Returns the activities available at a place of that kind, such as `bakery` or `park`.
PlaceActivities activities_at(std::string_view kind);

Site site_of_area(std::string name, const std::string& kind, Shape shape,
                  Level level = ground_level);
Site site_of_point(std::string name, const std::string& kind, Position position,
                   SolidId building = {});

}  // namespace throng::city
