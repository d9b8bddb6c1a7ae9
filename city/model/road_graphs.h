#pragma once

#include <vector>

#include "base/oriented_box.h"
#include "base/time.h"
#include "city/model/area.h"
#include "city/model/opening_hours.h"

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

  enum class Access : std::uint8_t {
    yes,
    /// No through traffic: only for trips that begin or end there.
    destination,
    no,
  };

  /// The access that some modes have at some times. In a list of rules, the last one that applies
  /// wins. So "only by day" is a rule of `no` at all hours, followed by one of `yes` by day.
  struct AccessRule {
    TravelModes travel_modes = 0;
    Access access = Access::no;
    OpeningHours hours;

    bool operator==(const AccessRule&) const = default;
    THRONG_FIELDS(travel_modes, access, hours);
  };

  /// A speed limit for some modes at some times. The last one that applies wins.
  struct SpeedRule {
    TravelModes travel_modes = 0;
    /// In metres per second.
    float speed = 0;
    OpeningHours hours;

    bool operator==(const SpeedRule&) const = default;
    THRONG_FIELDS(travel_modes, speed, hours);
  };

  /// A straight, directed edge of the graph.
  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// The modes that may use the link at one time or another.
    TravelModes travel_modes = 0;
    /// The speed limit while no speed rule applies, in metres per second.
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
    /// Both directions use the same lanes and take turns, as on a one-lane bridge or a reversible
    /// road. Set it on the links of both directions, each with all those lanes.
    bool is_alternating = false;
    /// Bit `n` is set if lane `n` from the left is a bus lane. `lanes` counts such lanes too.
    std::uint16_t bus_lanes = 0;
    OpeningHours bus_lane_hours;
    /// While none applies, the access is `yes`. A street that is one-way at times has rules on the
    /// links of the other direction.
    std::vector<AccessRule> access_rules;
    std::vector<SpeedRule> speed_rules;

    /// The highest speed limit of any mode at any time.
    float top_speed() const {
      float top = speed;
      for (const SpeedRule& rule : speed_rules) {
        top = std::max(top, rule.speed);
      }
      return top;
    }
    THRONG_FIELDS(from, to, travel_modes, speed, street, level, road_class, half_width, lanes,
                  oncoming_lanes, arrows, gives_way, is_alternating, bus_lanes, bus_lane_hours,
                  access_rules, speed_rules);
  };

  /// Two or more links that may not be taken in sequence. No vehicle ever turns on red, so a ban
  /// on doing that needs no entry.
  struct TurnBan {
    std::vector<LinkId> links;
    TravelModes travel_modes = 0;
    /// While none applies, the access of `travel_modes` is `no`.
    std::vector<AccessRule> access_rules;

    THRONG_FIELDS(links, travel_modes, access_rules);
  };

  /// A bollard, a gate or the like, which keeps some modes from passing a node in any direction.
  /// They may turn round in front of it.
  struct Barrier {
    std::uint32_t node = 0;
    TravelModes travel_modes = 0;
    /// While none applies, the access of `travel_modes` is `no`.
    std::vector<AccessRule> access_rules;

    THRONG_FIELDS(node, travel_modes, access_rules);
  };

  /// A turning circle, a turning loop or a mini roundabout: a node at which vehicles may turn
  /// round.
  struct TurningPlace {
    std::uint32_t node = 0;
    /// From the node to the kerb, in metres.
    float radius = 8;

    THRONG_FIELDS(node, radius);
  };

  /// A pedestrian crossing over a roadway.
  struct Crossing {
    /// The box's axis runs from kerb to kerb.
    OrientedBox area;
    Level level = ground_level;
    /// At a zebra crossing, pedestrians have the right of way. At any other, they wait for a gap.
    bool is_zebra = true;

    THRONG_FIELDS(area, level, is_zebra);
  };

  /// Where vehicles wait for a signal that has no crossing. As with a crossing, the traffic light
  /// that stands at the centre of `area` controls it. Without a light it has no effect.
  struct StopLine {
    /// The box's axis runs from kerb to kerb. Vehicles stop short of the box.
    OrientedBox area;
    Level level = ground_level;
    /// The direction of the traffic that must obey, or zero if both directions must.
    Vec2 heading;

    THRONG_FIELDS(area, level, heading);
  };

  struct BusStop {
    std::string name;
    Vec2 point;
    bool picks_up = true;
    bool drops_off = true;

    THRONG_FIELDS(name, point, picks_up, drops_off);
  };

  /// The time between a route's buses within some hours. The last one that applies wins.
  struct TimedInterval {
    Tick interval = 0;
    OpeningHours hours;

    THRONG_FIELDS(interval, hours);
  };

  /// The part of an OpenStreetMap route relation that lies on the map.
  struct BusRoute {
    std::string name;
    std::vector<BusStop> stops;
    /// The links of the relation's ways, in both directions, sorted by id.
    std::vector<LinkId> links;
    Tick interval = 0;
    /// Buses set off only within these hours.
    OpeningHours hours;
    std::vector<TimedInterval> timed_intervals;

    THRONG_FIELDS(name, stops, links, interval, hours, timed_intervals);
  };

  std::vector<Position> nodes;
  std::vector<std::string> street_names;
  Table<LinkId, Link> links;
  std::vector<TurnBan> turn_bans;
  std::vector<Barrier> barriers;
  std::vector<TurningPlace> turning_places;
  std::vector<Crossing> crossings;
  std::vector<StopLine> stop_lines;
  std::vector<BusRoute> bus_routes;

  Segment line_of(LinkId id) const {
    return {nodes[links[id].from].point, nodes[links[id].to].point};
  }
  THRONG_FIELDS(nodes, street_names, links, turn_bans, barriers, turning_places, crossings,
                stop_lines, bus_routes);
};

}  // namespace throng::city
