#pragma once

#include <map>

#include "agentlib/interaction/hazard.h"
#include "crowd/traffic/driving/vehicle.h"
#include "crowd/traffic/network/lane_network.h"

namespace throng::traffic {

/// A pedestrian crossing, where people and vehicles take turns, or a stop line for vehicles alone.
struct Crossing {
  /// The box's axis runs from kerb to kerb.
  OrientedBox area;
  Level level = ground_level;
  float z = 0;
  bool is_zebra = false;
  bool is_stop_line = false;
  /// If it is not zero, only traffic in this direction obeys.
  Vec2 heading;

  /// The traffic light that controls the crossing, if any, and what it has shown since when.
  ObjectId light;
  agentlib::CrossingSignal::Aspect aspect = agentlib::CrossingSignal::Aspect::go;
  Tick aspect_since = 0;
  bool lets_people_cross = false;

  // The remaining fields are valid only while a vehicle is near.

  Tick watched_at = never;
  bool is_occupied = false;
  /// Since when a person has waited at a kerb, and since when a vehicle has waited at the line.
  Tick person_waiting_since = never;
  Tick vehicle_waiting_since = never;
  bool has_waiting_vehicle = false;
  /// A vehicle would have to brake for somebody who set off now. It is set and read within a tick.
  bool has_no_gap = false;
  /// When vehicles were given a turn, and when the crossing then became clear for them to go.
  Tick vehicle_turn_since = never;
  Tick clear_since = never;
  /// People must not step onto the crossing in this tick.
  bool is_closed = false;

  void validate_fields() const { THRONG_ASSERT(length(area.axis) < 2); }
  THRONG_FIELDS(area, level, z, is_zebra, is_stop_line, heading, light, aspect, aspect_since,
                lets_people_cross, watched_at, is_occupied, person_waiting_since,
                vehicle_waiting_since, has_waiting_vehicle, vehicle_turn_since, clear_since,
                is_closed);
};

/// The light at which a vehicle has to stop.
struct RedLight {
  PathOffset stop_line = far_away;
  /// The stop line of the previous light, which lets the vehicle pass.
  PathOffset previous_stop_line = -far_away;
  /// The light has stopped vehicles for longer than a normal cycle would.
  bool is_held = false;
};

/// The crossings of a city, with their lights and their turn-taking.
class Crossings {
 public:
  /// Where a crossing lies on a track.
  struct TrackCrossing {
    CrossingId crossing;
    float along = 0;
    /// The distance from `along` to either edge of the crossing.
    float reach = 0;
    bool is_alongside = false;
  };

  Crossings(const city::Atlas& atlas, const LaneNetwork& network);

  const Crossing& operator[](CrossingId id) const { return all_[id]; }
  bool contains(CrossingId id) const { return all_.contains(id); }
  /// The result is sorted along the track.
  std::span<const TrackCrossing> on(TrackId track) const { return track_crossings_[track]; }
  /// Adds the crossings on a leg to the vehicle's `crossings_ahead`.
  void add_ahead(Vehicle& vehicle, const PathLeg& leg) const;

  /// Returns true if the signal adds a new crossing.
  bool apply_signal(ObjectId light, const std::optional<agentlib::CrossingSignal>& signal,
                    Tick now);
  RedLight red_light_for(const Vehicle& vehicle, Tick now) const;

  // Turn-taking. Call these in this order in each tick.

  /// Adds the crossings near the vehicle to `watched`, each at most once a tick.
  void watch(const Vehicle& vehicle, Tick now, std::vector<CrossingId>& watched);
  void update_people(CrossingId id, std::span<const agentlib::NearbyPedestrian> people, Tick now);
  /// Where the vehicle must stop for people, if before `limit`. Closes the crossings that it takes.
  PathOffset yield_to_people(const Vehicle& vehicle, PathOffset limit, Tick now);

  /// Call after reading the fields. Stored crossings replace those that were built from the city.
  void place_on_tracks();
  void validate() const;
  THRONG_FIELDS(all_, crossing_of_light_);

 private:
  void add_to_tracks(CrossingId id);
  /// `entry` is the last light that the vehicle has obeyed before this one, or null.
  bool obeys(const CrossingAhead& ahead, const CrossingAhead* entry, Tick now) const;

  const city::Atlas& atlas_;
  const LaneNetwork& network_;
  Table<CrossingId, Crossing> all_;
  std::map<ObjectId, CrossingId> crossing_of_light_;
  Table<TrackId, std::vector<TrackCrossing>> track_crossings_;
  std::multimap<float, CrossingId> by_x_;
};

}  // namespace throng::traffic
