#pragma once

#include <set>

#include "city/model/routes/road_search.h"
#include "crowd/traffic/network/track.h"

namespace throng::traffic {

using city::LinkId;

/// The roads that a run's vehicles will use. Other roads are left out, because every road takes up
/// room in the junctions that it joins.
struct RoadUse {
  Table<LinkId, TravelModes> links;
  /// Buses take no other turns than these.
  std::set<std::pair<LinkId, LinkId>> bus_turns;
  std::set<LinkId> bus_stops;
};

/// One direction of a road, from one junction or change of lanes to the next.
struct Carriageway {
  std::vector<LinkId> links;
  TravelModes travel_modes = 0;
  /// Ordered from the kerb outwards.
  std::vector<TrackId> lanes;
  /// If set, buses enter the carriageway in the kerb lane.
  bool has_bus_stop = false;
};

/// The topology of the roads in use: which links meet at each node.
class RoadTopology {
 public:
  RoadTopology(const city::RoadSearch& search, const RoadUse& use) : search_(search), use_(use) {}

  /// One used link, in either direction, for each road that meets at the node.
  std::vector<LinkId> arms_of(std::uint32_t node) const;
  std::size_t motor_arms_of(std::uint32_t node) const;
  /// The travel modes that may continue from `from` onto `to`.
  TravelModes turning_modes(LinkId from, LinkId to) const;
  /// The carriageways are returned without their lanes.
  std::vector<Carriageway> carriageways() const;

 private:
  /// The next link if the road continues unchanged, or else an invalid id.
  LinkId continuation_of(LinkId id) const;

  const city::RoadSearch& search_;
  const RoadUse& use_;
};

}  // namespace throng::traffic
