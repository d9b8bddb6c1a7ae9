#pragma once

#include "city/compile/plan.h"
#include "city/segment_index.h"

namespace throng::city {

/// The lines along which people and vehicles move on the ground level.
struct StreetLines {
  /// Sidewalks and shared streets.
  std::vector<Segment> street_sides;
  /// Other footways, which may well be a courtyard's.
  std::vector<Segment> paths;
  std::vector<Segment> roads;
  /// A point at one corner of each junction.
  Line corners;
};

/// Finds the doors of a plan's buildings, and ties each to the nearest walkway with a short path.
class DoorPlanner {
 public:
  /// No path to a door crosses `obstacles`.
  DoorPlanner(Plan& plan, const StreetLines& lines, std::vector<Segment> obstacles);

  /// A door that the map shows.
  void add_mapped(SolidId building, Vec2 position, std::string kind_of_door = "");
  /// Doors for those of the plan's places that have none near enough.
  void add_for_sites();

 private:
  /// A door for a shop or the like close behind a wall, unless the building has one near it.
  void add_for_tenant(SolidId building, Vec2 position);
  /// A door on the side nearest the street, unless the building has one there.
  void add_fallback(SolidId building);

  struct Approach {
    Entrance entrance;
    /// Where its path meets a walkway.
    std::optional<Vec2> walkway;
    /// The length of the path, with a penalty unless it leads to a street.
    float cost = infinity;
  };

  Approach approach_to(SolidId building, const Segment& wall, Vec2 near, float longest) const;
  void add(const Approach& approach, bool is_fallback);

  Plan& plan_;
  SegmentIndex street_sides_;
  SegmentIndex paths_;
  SegmentIndex obstacles_;
  std::map<SolidId, std::vector<Approach>> by_building_;
};

}  // namespace throng::city
