#pragma once

#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

/// The topology of the roads in use: which links meet at each node.
struct RoadTopology {
  const city::RoadSearch& search;
  const RoadUse& use;
  const city::RoadGraphs& roads = search.roads();

  /// One used link, in either direction, for each road that meets at the node.
  std::vector<LinkId> arms_of(std::uint32_t node) const;
  std::size_t motor_arms_of(std::uint32_t node) const;
  /// The travel modes that may continue from `from` onto `to`.
  TravelModes turning_modes(LinkId from, LinkId to) const;
  /// The travel modes that turn round at the node.
  TravelModes modes_turning_round(std::uint32_t node) const;
  /// The next link if the road continues unchanged, or else an invalid id.
  LinkId continuation_of(LinkId id) const;
  /// The carriageways are returned without their lanes.
  std::vector<Carriageway> carriageways() const;
};

}  // namespace throng::traffic
