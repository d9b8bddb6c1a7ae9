#pragma once

#include "city/osm/streets.h"

namespace throng::city {

/// Finds the doors of a plan's buildings, and ties each to the nearest walkway with a short path.
class DoorPlanner {
 public:
  /// No path to a door crosses `obstacles`.
  DoorPlanner(Plan& plan, const StreetLines& lines, std::vector<Segment> obstacles);

  /// A door that the map shows.
  void add_mapped(AreaId building, Vec2 position);
  /// A door for a shop or the like close behind a wall, unless the building has one near it.
  void add_for_tenant(AreaId building, Vec2 position);
  /// A door on the side nearest the street, unless the building has one there.
  void add_fallback(AreaId building);

 private:
  struct Approach {
    Entrance entrance;
    /// Where its path meets a walkway.
    std::optional<Vec2> walkway;
    /// The length of the path, with a penalty unless it leads to a street.
    float cost = infinity;
  };

  Approach approach_to(AreaId building, const Segment& wall, Vec2 near, float longest) const;
  void add(const Approach& approach, bool is_fallback);

  Plan& plan_;
  SegmentIndex street_sides_;
  SegmentIndex paths_;
  SegmentIndex obstacles_;
  std::map<AreaId, std::vector<Approach>> by_building_;
};

}  // namespace throng::city
