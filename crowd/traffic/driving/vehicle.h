#pragma once

#include "crowd/traffic/network/track.h"

namespace throng::traffic {

/// A slot in the table of vehicles. It is reused after its vehicle has left the road.
using VehicleId = Id<struct VehicleTag>;
/// A row of the table of crossings, which is stored whole.
using CrossingId = Id<struct CrossingTag>;

/// The position of a vehicle's centre, in metres along its own path. It is a double because a car
/// can drive for days.
using PathOffset = double;

inline constexpr PathOffset far_away = 1e18;

/// A track that a vehicle is on or is going to take.
struct PathLeg {
  TrackId track;
  PathOffset start = 0;
  PathOffset end = 0;
  /// The index in the route of the carriageway that the track belongs to or leads to.
  std::uint32_t step = 0;
  /// How many junctions the vehicle passes before this leg.
  std::uint32_t junctions = 0;

  THRONG_FIELDS(track, start, end, step, junctions);
};

/// A lane that a vehicle has left, at a fork or sideways, but in whose queue it still counts.
struct VacatedLane {
  TrackId track;
  PathOffset start = 0;
  PathOffset until = 0;

  THRONG_FIELDS(track, start, until);
};

struct CrossingAhead {
  CrossingId crossing;
  /// Where the vehicle stops for the crossing, and where it has cleared it.
  PathOffset stop_line = 0;
  PathOffset end = 0;
  std::uint32_t junctions = 0;
  /// The track runs along the crossing with the pedestrians, as a cycleway does.
  bool is_alongside = false;
  /// The Vehicle::cluster_start of the cluster that contains this crossing.
  PathOffset cluster_start = far_away;

  THRONG_FIELDS(crossing, stop_line, end, junctions, is_alongside, cluster_start);
};

/// A stretch of a vehicle's path, such as a junction, where stopping would block others. The
/// vehicle reserves all of the stretch before it enters.
struct JunctionReservation {
  PathOffset entry = far_away;
  PathOffset exit = far_away;
  /// A long stretch is split at `exit`, where a stopped vehicle blocks only traffic in its own
  /// direction. This is then the end of the whole stretch.
  PathOffset stretch_end = -far_away;

  bool is_split() const { return stretch_end > exit; }
  PathOffset end() const { return std::max(exit, stretch_end); }
  THRONG_FIELDS(entry, exit, stretch_end);
};

struct LaneChange {
  PathOffset start = 0;
  PathOffset end = 0;
  /// How far to the left of the new lane the change starts, in metres.
  float left = 0;

  THRONG_FIELDS(start, end, left);
};

/// Where a bus is to stop next: a step of its route, and the metres along that step's lane.
struct StopPosition {
  std::uint32_t step = UINT32_MAX;
  float along = 0;

  THRONG_FIELDS(step, along);
};

enum class StopReason : std::uint8_t {
  none,
  queue,
  signal,
  crossing,
  people,
  give_way,
  no_room,
  lane_change,
  bus_stop
};

struct Vehicle {
  /// A serial number from 1, in order of entering the road. Zero marks a free slot.
  std::uint32_t number = 0;
  VehicleKind kind;
  /// The share of the speed limit at which the driver wants to go.
  float speed_factor = 1;

  PathOffset offset = 0;
  float speed = 0;
  bool is_braking = false;
  Tick moved_at = 0;
  /// When the vehicle entered the current step of its route.
  Tick entered_at = 0;
  StopReason stop_reason = StopReason::none;
  /// How far the vehicle could have driven in the last tick, ignoring people.
  float free_distance = 0;

  std::vector<CarriagewayId> route;
  /// The vehicle leaves the road at the end of `route`.
  bool leaves_at_route_end = false;
  /// The first leg is the track under the vehicle's centre.
  std::vector<PathLeg> legs;
  std::vector<VacatedLane> vacated_lanes;
  /// Sorted along the path, starting with a few that the vehicle has passed.
  std::vector<CrossingAhead> crossings_ahead;
  LaneChange lane_change;
  /// Where the vehicle waits for a gap in the lane that it needs.
  PathOffset lane_change_by = far_away;
  StopPosition next_stop;

  /// The last reservation that was granted, and the next one to request.
  JunctionReservation reserved{-far_away, -far_away};
  JunctionReservation next;
  /// The reservation that remains if `reserved` is released.
  JunctionReservation reserved_before{-far_away, -far_away};
  /// The start of the current or next cluster: junctions and crossings with no free road between.
  PathOffset cluster_start = far_away;
  /// The vehicle has the right to drive up to here.
  PathOffset cleared_to = 0;
  /// The vehicle will get at least this far, whatever the vehicles ahead do.
  PathOffset guaranteed_to = 0;
  /// The vehicle is about to request `next`, so vehicles of lower priority yield to it.
  bool is_requesting = false;
  /// Since when the vehicle has been first in line for `next`, and since when without room beyond.
  Tick waiting_since = never;
  Tick no_room_since = never;

  const VehicleType& type() const { return vehicle_type_of(kind); }
  /// Crawling counts as stopped.
  bool is_stopped() const { return speed < 0.3F; }
  float metres_to(PathOffset point) const { return static_cast<float>(point - offset); }
  /// Whether the vehicle can stop at `point` without decelerating harder than `braking`.
  bool can_stop_at(PathOffset point, float braking) const {
    return square(speed) <= 2 * braking * (metres_to(point) + 0.2F);
  }
  float stopping_distance() const { return square(speed) / (2 * type().comfortable_braking); }
  /// Whether the vehicle holds a split reservation, and so may stop in another's path.
  bool may_stop_inside() const {
    return reserved.is_split() || (reserved_before.is_split() && offset <= reserved.entry);
  }
  /// Whether the legs reach the point at which the vehicle leaves the road.
  bool is_planned_to_leave() const {
    return leaves_at_route_end && legs.back().step + 1 == route.size();
  }
  Tick wait_time(Tick now) const { return waiting_since == never ? 0 : now - waiting_since; }
  Tick time_without_room(Tick now) const {
    return no_room_since == never ? 0 : now - no_room_since;
  }

  /// Checks all that does not depend on the lane network.
  void validate_fields() const;
  THRONG_FIELDS(number, kind, speed_factor, offset, speed, is_braking, moved_at, entered_at,
                stop_reason, free_distance, route, leaves_at_route_end, legs, vacated_lanes,
                crossings_ahead, lane_change, lane_change_by, next_stop, reserved, next,
                reserved_before, cluster_start, cleared_to, guaranteed_to, is_requesting,
                waiting_since, no_room_since);
};

}  // namespace throng::traffic
