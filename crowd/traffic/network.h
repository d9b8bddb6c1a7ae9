#pragma once

#include "city/model/atlas.h"
#include "crowd/traffic/carriageways.h"

namespace throng::traffic {

/// The lanes of a city's roads, and the connectors between them. It never changes. Each lane has a
/// connector to every carriageway that its own leads to, so nobody is ever trapped in a wrong one.
class Network {
 public:
  static constexpr std::size_t most_lanes = 8;

  Network(const city::Atlas& atlas, const city::RoadSearch& search, const RoadUse& use);

  const Track& operator[](TrackId id) const { return tracks_[id]; }
  const Carriageway& operator[](CarriagewayId id) const { return ways_[id]; }
  IdRange<TrackId> tracks() const { return tracks_.ids(); }
  IdRange<CarriagewayId> ways() const { return ways_.ids(); }
  /// None for a link that is not in use.
  CarriagewayId way_of(LinkId link) const { return way_of_link_[link]; }
  /// The carriageways that links which follow each other lead along.
  std::vector<CarriagewayId> ways_along(std::span<const LinkId> links) const;
  /// Those whose bounds overlap the box, in order.
  std::vector<TrackId> tracks_near(const Box& box) const;
  /// Of the longest vehicle that it is for.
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
