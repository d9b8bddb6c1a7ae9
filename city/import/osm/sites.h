#pragma once

#include "base/box_index.h"
#include "city/compile/door_placer.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

/// Adds a map's solid buildings to a draft, and then the places in and between them, with their
/// doors.
class SiteDrafter {
 public:
  SiteDrafter(const Map& map, CityDraft& draft);

  const std::vector<Segment>& building_walls() const { return walls_; }
  /// No path to a door crosses `barriers`.
  void draft(const StreetLines& lines, std::vector<Segment> barriers);

 private:
  /// Returns the largest building that contains the point or has it on its outline.
  SolidId building_at(Vec2 point) const;
  SolidId largest_building(const Box& box,
                           const std::function<bool(const Shape&)>& is_wanted) const;
  Site site_of(const MapArea& area) const;
  void add(Site site, const Tags& tags);
  void draft_places();
  void draft_doors(DoorPlacer& doors) const;
  void draft_spawn_candidates(const StreetLines& lines, bool has_few_buildings);

  const Map& map_;
  CityDraft& draft_;
  Table<SolidId, const MapArea*> buildings_;
  std::vector<Segment> walls_;
  BoxIndex index_;
};

}  // namespace throng::city
