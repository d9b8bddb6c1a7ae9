#pragma once

#include <vector>

#include "base/oriented_box.h"
#include "base/time.h"
#include "city/model/area.h"

namespace throng::city {

using LinkId = Id<struct LinkTag>;

/// A bit set of travel modes.
using TravelModes = std::uint8_t;

constexpr TravelModes mask_of(TravelMode travel_mode) {
  return static_cast<TravelModes>(1U << static_cast<unsigned>(travel_mode));
}
constexpr bool has_mode(TravelModes set, TravelMode travel_mode) {
  return (set & mask_of(travel_mode)) != 0;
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
  enum class RoadClass : std::uint8_t {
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
    TravelModes travel_modes = 0;
    /// The speed limit, in metres per second.
    float speed = 0;
    /// An index into `street_names`.
    std::uint32_t street = 0;
    /// This can differ from a node's level: the end node of a bridge is on the ground level.
    Level level = ground_level;
    RoadClass road_class = RoadClass::street;
    /// The distance from the centre line to either kerb, in metres.
    float half_width = 3;
    /// The count is zero for a link that only lets bicycles ride against a one-way street.
    std::uint8_t lanes = 1;
    std::uint8_t oncoming_lanes = 1;
    /// The turn arrows of each lane from left to right, or empty if the map has none.
    std::vector<std::uint8_t> arrows;
    /// Whether the link ends at a stop sign or a give-way sign.
    bool gives_way = false;

    float speed_for(TravelMode travel_mode) const {
      constexpr float cycling_speed = 16 / 3.6F;
      return travel_mode == TravelMode::bicycle ? std::min(speed, cycling_speed) : speed;
    }
    THRONG_FIELDS(from, to, travel_modes, speed, street, level, road_class, half_width, lanes,
                  oncoming_lanes, arrows, gives_way);
  };

  /// Two or more links that may not be taken in sequence.
  struct TurnBan {
    std::vector<LinkId> links;
    TravelModes travel_modes = 0;

    THRONG_FIELDS(links, travel_modes);
  };

  /// A pedestrian crossing over a roadway.
  struct Crossing {
    /// The box's axis runs from kerb to kerb.
    OrientedBox area;
    Level level = ground_level;
    /// At a zebra crossing, waiting pedestrians have the right of way.
    bool is_zebra = true;

    THRONG_FIELDS(area, level, is_zebra);
  };

  struct BusStop {
    std::string name;
    Vec2 point;

    THRONG_FIELDS(name, point);
  };

  /// The part of an OpenStreetMap route relation that lies on the map.
  struct BusRoute {
    std::string name;
    std::vector<BusStop> stops;
    /// The links of the relation's ways, in both directions, sorted by id.
    std::vector<LinkId> links;
    Tick interval = 0;

    THRONG_FIELDS(name, stops, links, interval);
  };

  std::vector<Position> nodes;
  std::vector<std::string> street_names;
  Table<LinkId, Link> links;
  std::vector<TurnBan> turn_bans;
  std::vector<Crossing> crossings;
  std::vector<BusRoute> bus_routes;

  Segment line_of(LinkId id) const {
    return {nodes[links[id].from].point, nodes[links[id].to].point};
  }
  THRONG_FIELDS(nodes, street_names, links, turn_bans, crossings, bus_routes);
};

}  // namespace throng::city
