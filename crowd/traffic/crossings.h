#pragma once

#include "agentlib/hazard.h"
#include "base/archive.h"
#include "crowd/traffic/network.h"
#include "crowd/traffic/vehicle.h"

namespace throng::traffic {

/// A pedestrian crossing, where people and vehicles take turns.
struct Crossing {
  /// The box's axis runs from kerb to kerb.
  Oblong area;
  Level level = ground_level;
  float z = 0;
  bool is_zebra = false;

  /// The traffic light that controls the crossing, if any, and what it has shown since when.
  ObjectId light;
  agentlib::Signal::Aspect aspect = agentlib::Signal::Aspect::go;
  Tick aspect_since = 0;
  bool lets_people_cross = false;

  // The remaining fields are valid only while a vehicle is near.

  Tick watched_at = never;
  bool is_occupied = false;
  /// Since when a person has waited at a kerb, and since when a vehicle has waited at the line.
  Tick awaited_since = never;
  Tick held_up_since = never;
  bool holds_up = false;
  /// When vehicles were given a turn, and when the crossing then became clear for them to go.
  Tick turn_since = never;
  Tick clear_since = never;
  /// People must not step onto the crossing in this tick.
  bool is_shut = false;

  static auto fields(auto& self) {
    return std::tie(self.area, self.level, self.z, self.is_zebra, self.light, self.aspect,
                    self.aspect_since, self.lets_people_cross, self.watched_at, self.is_occupied,
                    self.awaited_since, self.held_up_since, self.holds_up, self.turn_since,
                    self.clear_since, self.is_shut);
  }
};

/// The light at which a vehicle has to stop.
struct RedLight {
  Mileage line = far_away;
  /// The stop line of the previous light, which lets the vehicle pass.
  Mileage line_before = -far_away;
  /// The light has stopped vehicles for longer than a normal cycle would.
  bool is_held = false;
};

/// The crossings of a city, with their lights and their turn-taking.
class Crossings {
 public:
  /// Where a crossing lies on a track.
  struct Meeting {
    CrossingId crossing;
    float along = 0;
    /// The distance from `along` to either edge of the crossing.
    float reach = 0;
    bool is_alongside = false;
  };

  Crossings(const city::Atlas& atlas, const Network& network);

  const Crossing& operator[](CrossingId id) const { return all_[id]; }
  /// The result is sorted along the track.
  std::span<const Meeting> on(TrackId track) const { return meetings_[track]; }

  /// Returns true if the signal adds a new crossing.
  bool take_signal(ObjectId light, const std::optional<agentlib::Signal>& signal, Tick now);
  RedLight red_light_for(const Vehicle& vehicle, Tick now) const;

  // Turn-taking. Call these in this order in each tick.

  /// Adds the crossings near the vehicle to `watched`, each at most once a tick.
  void watch(const Vehicle& vehicle, Tick now, std::vector<CrossingId>& watched);
  /// The area in which people matter to the crossing.
  Box surroundings_of(CrossingId id) const;
  void note_people(CrossingId id, std::span<const agentlib::Passer> people, Tick now);
  /// Where the vehicle must stop for people, if before `limit`. Closes the crossings that it takes.
  Mileage yield_to_people(const Vehicle& vehicle, Mileage limit, Tick now);

  void save(ArchiveWriter& archive) const { archive.write(std::tie(all_, lit_by_)); }
  void restore(ArchiveReader& archive);

 private:
  void add_meetings(CrossingId id);
  /// `entry` is the last light that the vehicle has obeyed before this one, or null.
  bool obeys(const Mark& mark, const Mark* entry, Tick now) const;
  static float watching_distance(const Vehicle& vehicle);

  const city::Atlas& atlas_;
  const Network& network_;
  Table<CrossingId, Crossing> all_;
  std::map<ObjectId, CrossingId> lit_by_;
  Table<TrackId, std::vector<Meeting>> meetings_;
  std::multimap<float, CrossingId> by_x_;
};

}  // namespace throng::traffic
