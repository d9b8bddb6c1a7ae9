// Frozen: how 0.1 numbered its carriageways, lanes and connectors. Which connectors exist depends
// on the lanes' shapes, so those are here too. Do not follow changes to crowd/traffic/ here.
#pragma once

#include "migration/run/bus_routes_0_1.h"

namespace throng::migration::v0_1 {

struct LanePoint {
  Vec2 point;
  Vec2 heading;
  float along = 0;
};

/// A lane, or a connector into that lane. A connector's shape is simplified to a straight line.
struct Track {
  std::uint32_t way = 0;
  std::size_t lane = 0;
  /// The track that a connector comes from.
  std::optional<std::size_t> predecessor;
  std::vector<LanePoint> points;

  float length() const { return points.back().along; }
  LanePoint at(float along) const;
  float nearest_to(Vec2 point) const;
};

struct Way {
  std::vector<LinkId> links;
  bool has_bus_stop = false;
  /// Indices into `tracks`, from the kerb outwards.
  std::vector<std::size_t> lanes;
};

struct Network {
  std::vector<Way> ways;
  std::vector<Track> tracks;
  Table<LinkId, std::uint32_t> way_of_link;
};

/// `random_modes` are the travel modes of which the run has random trips.
Network build_network(const RoadIndex& index, city::DrivingSide side,
                      city::TravelModes random_modes, std::span<const BusRoute> routes);

}  // namespace throng::migration::v0_1
