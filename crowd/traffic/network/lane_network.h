#pragma once

#include <set>

#include "city/model/atlas.h"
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

/// One direction of a road, from one junction or change of lanes or rules to the next.
struct Carriageway {
  std::vector<LinkId> links;
  TravelModes travel_modes = 0;
  /// Ordered from the kerb outwards.
  std::vector<TrackId> lanes;
  /// If set, buses enter the carriageway in the kerb lane.
  bool has_bus_stop = false;
  /// Some of its lanes are bus lanes, and others are not.
  bool has_bus_lanes = false;
  /// The limit depends on the time or the mode, and its tracks have the highest.
  bool has_speed_rules = false;
};

/// The lanes of a city's roads and the connectors between them. It never changes. Each lane
/// connects to every exit of its carriageway, so a vehicle is never trapped in a wrong lane.
class LaneNetwork {
 public:
  static constexpr std::size_t max_lanes = 8;

  LaneNetwork(const city::Atlas& atlas, const city::RoadSearch& search, const RoadUse& use);

  const Track& operator[](TrackId id) const { return tracks_[id]; }
  const Carriageway& operator[](CarriagewayId id) const { return ways_[id]; }
  IdRange<TrackId> tracks() const { return tracks_.ids(); }
  IdRange<CarriagewayId> ways() const { return ways_.ids(); }
  /// Returns an invalid id for a link that is not in use.
  CarriagewayId way_of(LinkId link) const { return way_of_link_[link]; }
  /// The carriageways that a sequence of consecutive links runs along.
  std::vector<CarriagewayId> ways_along(std::span<const LinkId> links) const;
  /// The tracks whose bounds overlap the box, in order of id.
  std::vector<TrackId> tracks_near(const Box& box) const;
  /// The length of the longest kind of vehicle that uses the network.
  float longest_vehicle() const { return longest_vehicle_; }

 private:
  class Builder;

  Table<TrackId, Track> tracks_;
  Table<CarriagewayId, Carriageway> ways_;
  Table<LinkId, CarriagewayId> way_of_link_;
  BoxIndex index_;
  float longest_vehicle_ = 0;
};

}  // namespace throng::traffic
