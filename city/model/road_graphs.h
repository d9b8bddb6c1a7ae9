#pragma once

#include <vector>

#include "base/oblong.h"
#include "base/time.h"
#include "city/model/area.h"

namespace throng::city {

using LinkId = Id<struct LinkTag>;

/// A bit set of travel modes.
using Travellers = std::uint8_t;

constexpr Travellers just(Traveller traveller) {
  return static_cast<Travellers>(1U << static_cast<unsigned>(traveller));
}
constexpr bool has(Travellers set, Traveller traveller) {
  return (set & just(traveller)) != 0;
}

/// Bit flags for the turn arrows that are painted in a lane.
namespace arrow {
inline constexpr std::uint8_t left = 1;
inline constexpr std::uint8_t ahead = 2;
inline constexpr std::uint8_t right = 4;
}  // namespace arrow

/// The graphs for bicycles, cars and buses. The pedestrian graph is derived from the navmesh.
struct RoadGraphs {
  /// Where two roads meet, the class that comes later in this list has the right of way.
  enum class Rank : std::uint8_t {
    /// Driveways, tracks, and footways that allow cycling.
    access,
    cycleway,
    street,
    tertiary,
    secondary,
    primary,
    motorway,
    roundabout,
  };

  /// A straight, directed edge of the graph.
  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Travellers travellers = 0;
    /// The speed limit, in metres per second.
    float speed = 0;
    /// An index into `street_names`.
    std::uint32_t street = 0;
    /// This can differ from a node's level: the end node of a bridge is on the ground level.
    Level level = ground_level;
    Rank rank = Rank::street;
    /// The distance from the centre line to either kerb, in metres.
    float half_width = 3;
    /// The count is zero for a link that only lets bicycles ride against a one-way street.
    std::uint8_t lanes = 1;
    std::uint8_t oncoming_lanes = 1;
    /// The turn arrows of each lane from left to right, or empty if the map has none.
    std::vector<std::uint8_t> arrows;
    /// Whether the link ends at a stop sign or a give-way sign.
    bool gives_way = false;

    float speed_for(Traveller traveller) const {
      constexpr float cycling = 16 / 3.6F;
      return traveller == Traveller::bicycle ? std::min(speed, cycling) : speed;
    }
    static auto fields(auto& self) {
      return std::tie(self.from, self.to, self.travellers, self.speed, self.street, self.level,
                      self.rank, self.half_width, self.lanes, self.oncoming_lanes, self.arrows,
                      self.gives_way);
    }
  };

  /// Two or more links that may not be taken in sequence.
  struct Ban {
    std::vector<LinkId> links;
    Travellers travellers = 0;

    static auto fields(auto& self) { return std::tie(self.links, self.travellers); }
  };

  /// A pedestrian crossing over a roadway.
  struct Crossing {
    /// The box's axis runs from kerb to kerb.
    Oblong area;
    Level level = ground_level;
    /// At a zebra crossing, waiting pedestrians have the right of way.
    bool is_zebra = true;

    static auto fields(auto& self) { return std::tie(self.area, self.level, self.is_zebra); }
  };

  struct BusStop {
    std::string name;
    Vec2 point;

    static auto fields(auto& self) { return std::tie(self.name, self.point); }
  };

  /// The part of an OpenStreetMap route relation that lies on the map.
  struct BusRoute {
    std::string name;
    std::vector<BusStop> stops;
    /// The links of the relation's ways, in both directions, sorted by id.
    std::vector<LinkId> links;
    Tick interval = 0;

    static auto fields(auto& self) {
      return std::tie(self.name, self.stops, self.links, self.interval);
    }
  };

  std::vector<Position> nodes;
  std::vector<std::string> street_names;
  Table<LinkId, Link> links;
  std::vector<Ban> bans;
  std::vector<Crossing> crossings;
  std::vector<BusRoute> bus_routes;

  Segment line_of(LinkId id) const {
    return {nodes[links[id].from].point, nodes[links[id].to].point};
  }
  static auto fields(auto& self) {
    return std::tie(self.nodes, self.street_names, self.links, self.bans, self.crossings,
                    self.bus_routes);
  }
};

}  // namespace throng::city
