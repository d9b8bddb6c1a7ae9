#pragma once

#include "base/random.h"
#include "crowd/traffic/conflicts.h"
#include "crowd/traffic/crossings.h"

namespace throng::traffic {

/// Where a vehicle is on the ground.
struct Footprint {
  Oblong hull;
  float z = 0;
};

/// The next vehicle in a queue, either way.
struct Neighbour {
  VehicleId id;
  /// Null if there is none.
  const Vehicle* vehicle = nullptr;
  /// Adding this to one of its mileages gives the same point in those of whoever asked.
  Mileage shift = 0;
  /// In the asker's, where it will be out of the queue.
  Mileage leaves_at = far_away;

  Mileage at() const { return vehicle != nullptr ? vehicle->at + shift : far_away; }
};

/// The vehicles on the network: which is where, and which is going where.
class Streets {
 public:
  /// A vehicle on a track.
  struct Entry {
    VehicleId id;
    /// Its mileage at the track's start.
    Mileage start = 0;
    Mileage leaves_at = far_away;
  };

  Streets(const city::Atlas& atlas, const city::RoadSearch& search, const RoadUse& use)
      : network(atlas, search, use), crossings(atlas, network) {
    queues_.resize(network.tracks().count);
    expected_.resize(network.tracks().count);
  }

  // Who is where. These are in streets.cpp.

  Vehicle& operator[](VehicleId id) { return vehicles_[id]; }
  const Vehicle& operator[](VehicleId id) const { return vehicles_[id]; }
  /// Those on the road, in the order in which they came.
  const std::vector<VehicleId>& on_the_road() const { return on_the_road_; }
  /// All whose legs include a track, in an order that nothing may depend on.
  std::span<const Entry> expected_on(TrackId track) const { return expected_[track]; }
  /// Those on it, and those that trail on it. The foremost is first.
  std::span<const Entry> queue_on(TrackId track) const { return queues_[track]; }
  Neighbour leader_of(VehicleId id) const;
  /// For a point on its legs.
  Footprint footprint_at(const Vehicle& vehicle, Mileage at) const;
  Level level_of(const Vehicle& vehicle) const {
    return network[vehicle.legs.front().track].levels[0];
  }
  /// Whether a vehicle is there, or will be within a second or two.
  bool is_in_traffic(Vec2 point, float z) const;

  /// Whether one of that kind could stand anywhere in a span and be in nobody's way.
  bool is_uncontested(TrackId track, Traveller kind, Span span) const;
  /// Whether one that goes at that speed could come into a lane there, and make nobody brake hard
  /// or stop in a passage. `self` is not counted.
  bool has_gap(TrackId lane, float along, Traveller kind, float speed, VehicleId self = {}) const;
  /// Puts one on a lane of that step of its route.
  VehicleId add(Vehicle vehicle, std::uint32_t step, TrackId lane, float along);
  void remove(VehicleId id);
  /// Drives it on that far.
  void advance(VehicleId id, float metres);

  // Who is going where. These are in itinerary.cpp.

  /// What it will cost a vehicle to leave a step of its route from each lane, in seconds.
  using LaneCosts = std::array<float, Network::most_lanes>;
  LaneCosts lane_costs(const Vehicle& vehicle, std::uint32_t step) const;
  /// Whether its route is too short for it to see its way.
  static bool needs_more_route(const Vehicle& vehicle);
  /// Adds legs until it sees far enough ahead, and finds its next passage.
  void plan_ahead(VehicleId id);
  /// The last lane that it is bound to, as a position in its legs.
  std::size_t last_bound_leg(const Vehicle& vehicle) const;
  /// Forgets its legs and its route after that lane.
  void cut_route(VehicleId id, std::size_t leg);
  /// It will leave the road where its route ends now.
  void end_route(VehicleId id);
  /// Starts a change to a neighbouring lane that takes that many metres.
  void change_lane(VehicleId id, TrackId lane, float along, float metres);
  void claim(VehicleId id);
  /// Gives up the last claim.
  void release(VehicleId id);
  /// After a crossing has been added.
  void mark_crossings_afresh();
  /// Far away unless its legs reach it.
  Mileage mileage_of(const Vehicle& vehicle, const Halt& halt) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

  const Network network;
  const ConflictTable conflicts{network};
  Crossings crossings;

 private:
  float along(const Entry& entry) const {
    return static_cast<float>(vehicles_[entry.id].at - entry.start);
  }
  void join_queue(TrackId track, const Entry& entry);
  static void leave(std::vector<Entry>& entries, VehicleId id, Mileage start);
  void leave_trail(VehicleId id, const Leg& leg, Mileage until);

  void add_leg(VehicleId id, TrackId track, Mileage start, std::uint32_t step,
               std::uint32_t junctions);
  void add_marks(Vehicle& vehicle, const Leg& leg) const;
  void drop_legs(VehicleId id, std::size_t kept);
  TrackId choose_connector(const Vehicle& vehicle) const;
  float cost_of(const Vehicle& vehicle, TrackId connector, const LaneCosts& onward) const;
  /// Nothing if it is short, or is across others' way all along.
  std::optional<Mileage> point_to_cut(const Vehicle& vehicle, const Passage& passage) const;
  void find_next_passage(Vehicle& vehicle) const;

  Table<VehicleId, Vehicle> vehicles_;
  std::vector<VehicleId> on_the_road_;
  std::vector<VehicleId> free_;
  std::uint32_t count_ = 0;

  // These follow from the vehicles.
  Table<TrackId, std::vector<Entry>> queues_;
  Table<TrackId, std::vector<Entry>> expected_;
};

}  // namespace throng::traffic
