#pragma once

#include "city/compile/city_draft.h"
#include "city/compile/segment_index.h"

namespace throng::city {

/// The lines along which people and vehicles move on the ground level.
struct StreetLines {
  /// The lines of sidewalks and shared streets.
  std::vector<Segment> street_sides;
  /// The lines of all other footways, which may lie in a closed courtyard.
  std::vector<Segment> paths;
  std::vector<Segment> roads;
  /// A point at one corner of each junction.
  Line corners;
};

/// Places the doors of a draft's buildings, and links each to the nearest walkway by a short path.
class DoorPlacer {
 public:
  /// No path to a door crosses `obstacles`.
  DoorPlacer(CityDraft& draft, const StreetLines& lines, std::vector<Segment> obstacles);

  /// Adds a door that the input shows.
  void add_mapped(SolidId building, Vec2 position, std::string door_kind = "",
                  OpeningHours open = {});
  /// Notes a door that nobody may use, so that no door is inferred there.
  void add_closed(SolidId building, Vec2 position);
  /// Infers doors for the draft's sites that have none near enough.
  void add_for_sites();

 private:
  /// Adds a door for a shop or similar place just behind a wall, unless a door is already near.
  void add_for_shop(SolidId building, Vec2 position);
  /// Adds a door on the side nearest the street, unless the building already has one there.
  void add_fallback(SolidId building);

  struct DoorPath {
    Entrance entrance;
    /// The point where the path from the door meets a walkway.
    std::optional<Vec2> walkway;
    /// The length of the path, plus a penalty if it does not lead to a street.
    float cost = infinity;
  };

  DoorPath path_to(SolidId building, const Segment& wall, Vec2 near, float max_cost) const;
  void add(const DoorPath& door_path, bool is_fallback);

  CityDraft& draft_;
  SegmentIndex street_sides_;
  SegmentIndex paths_;
  SegmentIndex obstacles_;
  std::map<SolidId, std::vector<DoorPath>> by_building_;
  std::map<SolidId, std::vector<Vec2>> closed_;
};

}  // namespace throng::city
