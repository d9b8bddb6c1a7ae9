#pragma once

#include <set>

#include "city/model/road_search.h"
#include "crowd/traffic/track.h"

namespace throng::traffic {

using city::LinkId;

/// What a run's vehicles will drive on. Roads that none will are left out, since every road that
/// joins another takes up room there.
struct RoadUse {
  Table<LinkId, Travellers> links;
  /// The only ones that buses take.
  std::set<std::pair<LinkId, LinkId>> bus_turns;
  std::set<LinkId> bus_stops;
};

/// One direction of a road, from one junction or change of lanes to the next.
struct Carriageway {
  std::vector<LinkId> links;
  Travellers travellers = 0;
  /// From the kerb outwards.
  std::vector<TrackId> lanes;
  /// Buses come into it at the kerb.
  bool has_bus_stop = false;
};

/// Who meets at each node.
class Nodes {
 public:
  Nodes(const city::RoadSearch& search, const RoadUse& use) : search_(search), use_(use) {}

  /// One link in use, in either direction, for each road that meets there.
  std::vector<LinkId> arms_of(std::uint32_t node) const;
  std::size_t motor_arms_of(std::uint32_t node) const;
  /// Who goes from one link on to the other.
  Travellers turners(LinkId from, LinkId to) const;
  /// Those without lanes yet.
  std::vector<Carriageway> carriageways() const;

 private:
  /// None unless the road just goes on.
  LinkId sequel_of(LinkId id) const;

  const city::RoadSearch& search_;
  const RoadUse& use_;
};

}  // namespace throng::traffic
