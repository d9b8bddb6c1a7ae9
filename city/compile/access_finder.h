#pragma once

#include <set>

#include "city/compile/city_draft.h"
#include "city/compile/segment_index.h"
#include "city/mesh/walk_graph.h"
#include "city/model/atlas.h"

namespace throng::city {

/// Connects doors, places and spawn points to the compiled ground of a city.
class AccessFinder {
 public:
  /// `ground` must have the city's tiles and joints. The results are added to `city`.
  AccessFinder(const Atlas& ground, City& city, ImportReport& report,
               std::vector<Segment> barriers = {});

  /// Call this before `add_place`, which uses the entrances.
  void add_entrances(std::span<const DoorCandidate> doors);
  void add_place(Site site);
  void add_spawn_points(std::span<const Vec2> points);
  /// Adds cover at the corners of solids, and shelter at each given point that is walkable.
  void add_refuges(std::span<const Position> shelter_candidates);
  void report_islands();

 private:
  bool is_island(NetworkId network) const;
  /// These return nothing unless a person can stand at the position and it is not on an island.
  NetworkId network_at(Position at);
  std::optional<AccessPoint> access_at(Position at);
  std::vector<AccessPoint> access_points_in(const Place& place);
  bool move_to_nearest_ground(Place& place, Level level);
  void share_entrances();

  const Atlas& ground_;
  City& city_;
  ImportReport& report_;
  SegmentIndex barriers_;
  std::size_t unreachable_named_ = 0;
  Navmesh navmesh_{ground_.city()};
  WalkGraph graph_{navmesh_, ground_.shafts()};
  NavmeshQuery query_{navmesh_};
  /// The id that the city uses for each of the graph's networks.
  Table<NetworkId, NetworkId> stored_ids_;
  std::map<SolidId, std::vector<AccessPoint>> entrances_by_building_;
  std::set<EntranceId> timed_doors_;
};

}  // namespace throng::city
