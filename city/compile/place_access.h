#pragma once

#include "city/compile/plan.h"
#include "city/model/wall_grid.h"
#include "city/routing/navmesh.h"

namespace throng::city {

/// Ties doors, places and starting points to the finished ground of a city.
class AccessFinder {
 public:
  AccessFinder(City& city, const Navmesh& navmesh, ImportReport& report);

  /// Before the places that need them.
  void add_entrances(std::span<const Door> doors);
  void add_place(Site site);
  void add_street_spots(std::span<const Vec2> points);

 private:
  /// Nothing unless a person can stand at the point and walk on from it.
  std::optional<Access> access_at(Vec2 point);
  std::vector<Access> accesses_in(const Place& place);
  void move_to_nearest_ground(Place& place);

  City& city_;
  const Navmesh& navmesh_;
  ImportReport& report_;
  NavmeshQuery query_;
  WallGrid walls_;
  std::map<AreaId, std::vector<Access>> entrances_by_building_;
};

}  // namespace throng::city
