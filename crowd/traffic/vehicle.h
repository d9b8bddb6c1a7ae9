#pragma once

#include "crowd/traffic/track.h"

namespace throng::traffic {

/// A place in the table of vehicles. One that has left the road frees it for another.
using VehicleId = Id<struct VehicleTag>;
using CrossingId = Id<struct CrossingTag>;

/// Metres along a vehicle's own way, of its centre. In double precision, since a car can drive on
/// for days.
using Mileage = double;

inline constexpr Mileage far_away = 1e18;

/// A track that a vehicle is on or is going to take.
struct Leg {
  TrackId track;
  Mileage start = 0;
  Mileage end = 0;
  /// The position in its route of the carriageway that this is a lane of, or leads to.
  std::uint32_t step = 0;
  /// How many junctions it has been through before.
  std::uint32_t junctions = 0;

  static auto fields(auto& self) {
    return std::tie(self.track, self.start, self.end, self.step, self.junctions);
  }
};

/// A lane that it has left, at a fork or sideways, and where it still counts as being in the queue.
struct Trail {
  TrackId track;
  Mileage start = 0;
  Mileage until = 0;

  static auto fields(auto& self) { return std::tie(self.track, self.start, self.until); }
};

/// A crossing on its way.
struct Mark {
  CrossingId crossing;
  /// Where it stops for it, and where it is clear of it again.
  Mileage line = 0;
  Mileage end = 0;
  std::uint32_t junctions = 0;
  /// It goes over the road with the people, as a cycleway does.
  bool is_alongside = false;
  /// That of the vehicle when this came to be in it.
  Mileage complex = far_away;

  static auto fields(auto& self) {
    return std::tie(self.crossing, self.line, self.end, self.junctions, self.is_alongside,
                    self.complex);
  }
};

/// A stretch of its way in which it could not stop without being in somebody else's. It is claimed
/// whole, or not entered.
struct Passage {
  Mileage entry = far_away;
  Mileage exit = far_away;
  /// A long one is cut where a vehicle would hinder only those who go its own way. This is where
  /// the rest of it ends.
  Mileage rest = -far_away;

  bool is_cut() const { return rest > exit; }
  Mileage end() const { return std::max(exit, rest); }
  static auto fields(auto& self) { return std::tie(self.entry, self.exit, self.rest); }
};

struct LaneChange {
  Mileage start = 0;
  Mileage end = 0;
  /// How far to the left of its new lane it starts.
  float left = 0;

  static auto fields(auto& self) { return std::tie(self.start, self.end, self.left); }
};

/// Where a bus is to stop next.
struct Halt {
  std::uint32_t step = UINT32_MAX;
  float along = 0;

  static auto fields(auto& self) { return std::tie(self.step, self.along); }
};

/// What keeps a vehicle from going on.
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
  /// Counts all that have come onto the road, from 1. Zero for a place that is free.
  std::uint32_t number = 0;
  Traveller kind = Traveller::car;
  /// The share of the limit at which its driver likes to go.
  float haste = 1;

  Mileage at = 0;
  float speed = 0;
  bool is_braking = false;
  Tick moved_at = 0;
  /// When it came to the step of its route that it is at.
  Tick entered_at = 0;
  Hindrance hindrance = Hindrance::none;
  /// How far it could have gone on in the last tick, but for people.
  float open_road = 0;

  std::vector<CarriagewayId> route;
  /// It leaves the road where its route ends.
  bool is_on_last_route = false;
  /// The first is under its centre.
  std::vector<Leg> legs;
  std::vector<Trail> trails;
  /// In order, starting with a few that it has passed.
  std::vector<Mark> marks;
  LaneChange change;
  /// It waits here for a gap in the lane that it needs.
  Mileage changes_by = far_away;
  Halt halt;

  /// The last passage that it has claimed, and the one after that.
  Passage claimed{-far_away, -far_away};
  Passage next;
  /// The one that it is left with if it gives the last up.
  Passage claimed_before{-far_away, -far_away};
  /// Where the junctions and crossings begin that it is in or comes to next. They follow each other
  /// with no free ground in between.
  Mileage complex = far_away;
  /// It has the right to drive this far.
  Mileage cleared = 0;
  /// It will get at least this far, whatever those ahead of it do.
  Mileage assured = 0;
  /// It is about to claim the next passage, so those of a lower rank let it.
  bool is_eager = false;
  /// Since when it has stood first in line there, and since when without room beyond it.
  Tick waits_since = never;
  Tick starves_since = never;

  const Build& build() const { return build_of(kind); }
  /// Or all but.
  bool stands() const { return speed < 0.3F; }
  float metres_to(Mileage point) const { return static_cast<float>(point - at); }
  /// Whether it could come to a stop there without braking harder than that.
  bool can_stop_at(Mileage point, float braking) const {
    return square(speed) <= 2 * braking * (metres_to(point) + 0.2F);
  }
  float stopping_distance() const { return square(speed) / (2 * build().comfortable_braking); }
  /// Whether it may come to stand in somebody's way.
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
