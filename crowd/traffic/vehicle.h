#pragma once

#include "crowd/traffic/track.h"

namespace throng::traffic {

/// A slot in the table of vehicles. It is reused after its vehicle has left the road.
using VehicleId = Id<struct VehicleTag>;
using CrossingId = Id<struct CrossingTag>;

/// The position of a vehicle's centre, in metres along its own path. It is a double because a car
/// can drive for days.
using Mileage = double;

inline constexpr Mileage far_away = 1e18;

/// A track that a vehicle is on or is going to take.
struct Leg {
  TrackId track;
  Mileage start = 0;
  Mileage end = 0;
  /// The index in the route of the carriageway that the track belongs to or leads to.
  std::uint32_t step = 0;
  /// How many junctions the vehicle passes before this leg.
  std::uint32_t junctions = 0;

  static auto fields(auto& self) {
    return std::tie(self.track, self.start, self.end, self.step, self.junctions);
  }
};

/// A lane that a vehicle has left, at a fork or sideways, but in whose queue it still counts.
struct Trail {
  TrackId track;
  Mileage start = 0;
  Mileage until = 0;

  static auto fields(auto& self) { return std::tie(self.track, self.start, self.until); }
};

struct Mark {
  CrossingId crossing;
  /// Where the vehicle stops for the crossing, and where it has cleared it.
  Mileage line = 0;
  Mileage end = 0;
  std::uint32_t junctions = 0;
  /// The track runs along the crossing with the pedestrians, as a cycleway does.
  bool is_alongside = false;
  /// The Vehicle::cluster_start of the cluster that contains this crossing.
  Mileage complex = far_away;

  static auto fields(auto& self) {
    return std::tie(self.crossing, self.line, self.end, self.junctions, self.is_alongside,
                    self.complex);
  }
};

/// A stretch of a vehicle's path, such as a junction, where stopping would block others. The
/// vehicle reserves all of the stretch before it enters.
struct Passage {
  Mileage entry = far_away;
  Mileage exit = far_away;
  /// A long stretch is split at `exit`, where a stopped vehicle blocks only traffic in its own
  /// direction. This is then the end of the whole stretch.
  Mileage rest = -far_away;

  bool is_cut() const { return rest > exit; }
  Mileage end() const { return std::max(exit, rest); }
  static auto fields(auto& self) { return std::tie(self.entry, self.exit, self.rest); }
};

struct LaneChange {
  Mileage start = 0;
  Mileage end = 0;
  /// How far to the left of the new lane the change starts, in metres.
  float left = 0;

  static auto fields(auto& self) { return std::tie(self.start, self.end, self.left); }
};

/// Where a bus is to stop next: a step of its route, and the metres along that step's lane.
struct Halt {
  std::uint32_t step = UINT32_MAX;
  float along = 0;

  static auto fields(auto& self) { return std::tie(self.step, self.along); }
};

enum class Hindrance : std::uint8_t {
  none,
  queue,
  signal,
  crossing,
  people,
  priority,
  no_room,
  lane,
  stop
};

struct Vehicle {
  /// A serial number from 1, in order of entering the road. Zero marks a free slot.
  std::uint32_t number = 0;
  Traveller kind = Traveller::car;
  /// The share of the speed limit at which the driver wants to go.
  float haste = 1;

  Mileage at = 0;
  float speed = 0;
  bool is_braking = false;
  Tick moved_at = 0;
  /// When the vehicle entered the current step of its route.
  Tick entered_at = 0;
  Hindrance hindrance = Hindrance::none;
  /// How far the vehicle could have driven in the last tick, ignoring people.
  float open_road = 0;

  std::vector<CarriagewayId> route;
  /// The vehicle leaves the road at the end of `route`.
  bool is_on_last_route = false;
  /// The first leg is the track under the vehicle's centre.
  std::vector<Leg> legs;
  std::vector<Trail> trails;
  /// Sorted along the path, starting with a few that the vehicle has passed.
  std::vector<Mark> marks;
  LaneChange change;
  /// Where the vehicle waits for a gap in the lane that it needs.
  Mileage changes_by = far_away;
  Halt halt;

  /// The last reservation that was granted, and the next one to request.
  Passage claimed{-far_away, -far_away};
  Passage next;
  /// The reservation that remains if `reserved` is released.
  Passage claimed_before{-far_away, -far_away};
  /// The start of the current or next cluster: junctions and crossings with no free road between.
  Mileage complex = far_away;
  /// The vehicle has the right to drive up to here.
  Mileage cleared = 0;
  /// The vehicle will get at least this far, whatever the vehicles ahead do.
  Mileage assured = 0;
  /// The vehicle is about to request `next`, so vehicles of lower priority yield to it.
  bool is_eager = false;
  /// Since when the vehicle has been first in line for `next`, and since when without room beyond.
  Tick waits_since = never;
  Tick starves_since = never;

  const Build& build() const { return build_of(kind); }
  /// Crawling counts as stopped.
  bool stands() const { return speed < 0.3F; }
  float metres_to(Mileage point) const { return static_cast<float>(point - at); }
  /// Whether the vehicle can stop at `point` without decelerating harder than `braking`.
  bool can_stop_at(Mileage point, float braking) const {
    return square(speed) <= 2 * braking * (metres_to(point) + 0.2F);
  }
  float stopping_distance() const { return square(speed) / (2 * build().comfortable_braking); }
  /// Whether the vehicle holds a split reservation, and so may stop in another's path.
  bool may_lodge() const {
    return claimed.is_cut() || (claimed_before.is_cut() && at <= claimed.entry);
  }
  Tick waited(Tick now) const { return waits_since == never ? 0 : now - waits_since; }
  Tick starved(Tick now) const { return starves_since == never ? 0 : now - starves_since; }

  static auto fields(auto& self) {
    return std::tie(self.number, self.kind, self.haste, self.at, self.speed, self.is_braking,
                    self.moved_at, self.entered_at, self.hindrance, self.open_road, self.route,
                    self.is_on_last_route, self.legs, self.trails, self.marks, self.change,
                    self.changes_by, self.halt, self.claimed, self.next, self.claimed_before,
                    self.complex, self.cleared, self.assured, self.is_eager, self.waits_since,
                    self.starves_since);
  }
};

}  // namespace throng::traffic
