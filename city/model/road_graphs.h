#pragma once

#include <vector>

#include "base/oblong.h"
#include "base/time.h"
#include "city/model/area.h"

namespace throng::city {

using LinkId = Id<struct LinkTag>;

/// A set of travellers, a bit each.
using Travellers = std::uint8_t;

constexpr Travellers just(Traveller traveller) {
  return static_cast<Travellers>(1U << static_cast<unsigned>(traveller));
}
constexpr bool has(Travellers set, Traveller traveller) {
  return (set & just(traveller)) != 0;
}

/// The arrows that are painted in a lane, a bit each.
namespace arrow {
inline constexpr std::uint8_t left = 1;
inline constexpr std::uint8_t ahead = 2;
inline constexpr std::uint8_t right = 4;
}  // namespace arrow

/// The graphs for bicycles, cars and buses. That for pedestrians follows from the navmesh.
struct RoadGraphs {
  /// Where two roads meet, the later in this list has the right of way.
  enum class Rank : std::uint8_t {
    /// Driveways, tracks, and footways that may be ridden on.
    access,
    cycleway,
    street,
    tertiary,
    secondary,
    primary,
    motorway,
    roundabout,
  };

  /// One way, and straight.
  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Travellers travellers = 0;
    /// The limit, in metres a second.
    float speed = 0;
    /// A position in `street_names`.
    std::uint32_t street = 0;
    /// The node at the end of a bridge is on the ground, and its link is not.
    Level level = ground_level;
    Rank rank = Rank::street;
    /// From its line to either kerb.
    float half_width = 3;
    /// None for bicycles that ride against a one-way street.
    std::uint8_t lanes = 1;
    std::uint8_t oncoming_lanes = 1;
    /// For each lane from left to right, if the map has any.
    std::vector<std::uint8_t> arrows;
    /// It ends at a stop sign or a give-way sign.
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

  /// Two or more links that may not be taken one after the other.
  struct Ban {
    std::vector<LinkId> links;
    Travellers travellers = 0;

    static auto fields(auto& self) { return std::tie(self.links, self.travellers); }
  };

  /// Where people cross a roadway.
  struct Crossing {
    /// From kerb to kerb along its axis.
    Oblong area;
    Level level = ground_level;
    /// People who wait there have the right of way.
    bool is_zebra = true;

    static auto fields(auto& self) { return std::tie(self.area, self.level, self.is_zebra); }
  };

  struct BusStop {
    std::string name;
    Vec2 point;

    static auto fields(auto& self) { return std::tie(self.name, self.point); }
  };

  /// As much of a route relation as the map holds.
  struct BusRoute {
    std::string name;
    std::vector<BusStop> stops;
    /// Those of its ways, in both directions and in order of id.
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
