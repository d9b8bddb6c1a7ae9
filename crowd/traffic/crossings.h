#pragma once

#include "agentlib/hazard.h"
#include "base/archive.h"
#include "crowd/traffic/network.h"
#include "crowd/traffic/vehicle.h"

namespace throng::traffic {

/// Where people and vehicles take turns.
struct Crossing {
  /// From kerb to kerb along its axis.
  Oblong area;
  Level level = ground_level;
  float z = 0;
  bool is_zebra = false;

  /// The object that controls it, if any, and since when it has shown that.
  ObjectId light;
  agentlib::Signal::Aspect aspect = agentlib::Signal::Aspect::go;
  Tick aspect_since = 0;
  bool lets_people_cross = false;

  // The rest holds only while a vehicle is near.

  Tick watched_at = never;
  bool is_occupied = false;
  /// Since when somebody has stood at a kerb, and a vehicle at its line.
  Tick awaited_since = never;
  Tick held_up_since = never;
  bool holds_up = false;
  /// Vehicles have been given a turn at that tick, and go once it is clear.
  Tick turn_since = never;
  Tick clear_since = never;
  /// Nobody is to step onto it in this tick.
  bool is_shut = false;

  static auto fields(auto& self) {
    return std::tie(self.area, self.level, self.z, self.is_zebra, self.light, self.aspect,
                    self.aspect_since, self.lets_people_cross, self.watched_at, self.is_occupied,
                    self.awaited_since, self.held_up_since, self.holds_up, self.turn_since,
                    self.clear_since, self.is_shut);
  }
};

/// Where a vehicle has to stop for a light.
struct RedLight {
  Mileage line = far_away;
  /// That of the last light before it, which lets it by.
  Mileage line_before = -far_away;
  /// It has been against vehicles for longer than a usual cycle would have it.
  bool is_held = false;
};

/// The crossings of a city, with their lights and whose turn it is.
class Crossings {
 public:
  /// A crossing on a track.
  struct Meeting {
    CrossingId crossing;
    float along = 0;
    /// From there to either edge.
    float reach = 0;
    bool is_alongside = false;
  };

  Crossings(const city::Atlas& atlas, const Network& network);

  const Crossing& operator[](CrossingId id) const { return all_[id]; }
  /// In order.
  std::span<const Meeting> on(TrackId track) const { return meetings_[track]; }

  /// Returns whether it makes a crossing where there was none.
  bool take_signal(ObjectId light, const std::optional<agentlib::Signal>& signal, Tick now);
  RedLight red_light_for(const Vehicle& vehicle, Tick now) const;

  // Taking turns, in this order in each tick.

  /// Adds those that the vehicle is near to `watched`, unless they are on it.
  void watch(const Vehicle& vehicle, Tick now, std::vector<CrossingId>& watched);
  /// Around a crossing, where those are who matter to it.
  Box surroundings_of(CrossingId id) const;
  void note_people(CrossingId id, std::span<const agentlib::Passer> people, Tick now);
  /// Where it has to stop for people, if that is before `limit`. It shuts those that it goes over.
  Mileage yield_to_people(const Vehicle& vehicle, Mileage limit, Tick now);

  void save(ArchiveWriter& archive) const { archive.write(std::tie(all_, lit_by_)); }
  void restore(ArchiveReader& archive);

 private:
  void add_meetings(CrossingId id);
  /// `entry` is the last light before it that the vehicle has obeyed, if any.
  bool obeys(const Mark& mark, const Mark* entry, Tick now) const;
  static float watching_distance(const Vehicle& vehicle);

  const city::Atlas& atlas_;
  const Network& network_;
  Table<CrossingId, Crossing> all_;
  std::map<ObjectId, CrossingId> lit_by_;
  Table<TrackId, std::vector<Meeting>> meetings_;
  /// From west to east.
  std::multimap<float, CrossingId> by_x_;
};

}  // namespace throng::traffic
