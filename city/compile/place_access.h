#pragma once

#include "city/compile/plan.h"
#include "city/mesh/walk_graph.h"
#include "city/model/atlas.h"
#include "city/segment_index.h"

namespace throng::city {

/// Ties doors, places and starting points to the finished ground of a city.
class AccessFinder {
 public:
  /// `ground` has the city's tiles and joints. What is found is added to `city`.
  AccessFinder(const Atlas& ground, City& city, ImportReport& report,
               std::vector<Segment> barriers = {});

  /// Before the places that need them.
  void add_entrances(std::span<const Door> doors);
  void add_place(Site site);
  void add_street_spots(std::span<const Vec2> points);
  /// Cover at the corners of solids, and shelter at those of the points that have ground.
  void add_refuges(std::span<const Position> shelter_points);
  void report_islands();

 private:
  bool is_island(NetworkId network) const;
  /// Nothing unless a person can stand there and walk on.
  std::optional<Access> access_at(Position at);
  std::vector<Access> accesses_in(const Place& place);
  bool move_to_nearest_ground(Place& place, Level level);
  void lend_entrances();

  const Atlas& ground_;
  City& city_;
  ImportReport& report_;
  SegmentIndex barriers_;
  std::size_t unreachable_named_ = 0;
  Navmesh navmesh_;
  WalkGraph graph_;
  NavmeshQuery query_;
  std::map<SolidId, std::vector<Access>> entrances_by_building_;
};

}  // namespace throng::city
