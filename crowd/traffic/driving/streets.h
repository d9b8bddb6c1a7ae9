#pragma once

#include "base/random.h"
#include "base/sections.h"
#include "crowd/traffic/driving/crossings.h"
#include "crowd/traffic/network/conflicts.h"

namespace throng::traffic {

struct Footprint {
  OrientedBox hull;
  float z = 0;
};

/// Another vehicle on a given vehicle's path, such as its leader.
struct Neighbour {
  VehicleId id;
  const Vehicle* vehicle = nullptr;
  /// Add this to an offset on the neighbour's path to get the same point on the given path.
  PathOffset shift = 0;
  /// Where the neighbour leaves the queue, on the given vehicle's path.
  PathOffset leaves_at = far_away;

  PathOffset offset() const { return vehicle != nullptr ? vehicle->offset + shift : far_away; }
};

/// The vehicles on the lane network, with their positions and planned paths.
class Streets {
 public:
  /// A vehicle on a track.
  struct Entry {
    VehicleId id;
    /// The offset of the track's start on the vehicle's path.
    PathOffset start = 0;
    PathOffset leaves_at = far_away;
  };

  Streets(const city::Atlas& atlas, const city::RoadSearch& search, const RoadUse& use)
      : network(atlas, search, use), crossings(atlas, network) {
    queues_.resize(network.tracks().count);
    expected_.resize(network.tracks().count);
  }

  // Positions, in streets.cpp.

  Vehicle& operator[](VehicleId id) { return vehicles_[id]; }
  const Vehicle& operator[](VehicleId id) const { return vehicles_[id]; }
  /// The vehicles on the road, in the order in which they were added.
  const std::vector<VehicleId>& active() const { return active_; }
  /// The vehicles whose legs include the track. No result may depend on their order.
  std::span<const Entry> expected_on(TrackId track) const { return expected_[track]; }
  /// The vehicles that are on the track or have just vacated it, foremost first.
  std::span<const Entry> queue_on(TrackId track) const { return queues_[track]; }
  Neighbour leader_of(VehicleId id) const;
  /// `at` must lie within the vehicle's legs.
  Footprint footprint_at(const Vehicle& vehicle, PathOffset at) const;
  Level level_of(const Vehicle& vehicle) const {
    return network[vehicle.legs.front().track].levels[0];
  }
  /// Whether a vehicle covers the point, or will within two seconds.
  bool is_in_traffic(Vec2 point, float z) const;

  /// Whether a vehicle of that kind could stop anywhere in the span without blocking anybody.
  bool is_uncontested(TrackId track, TravelMode kind, Span span) const;
  /// Whether a vehicle at that speed could enter the lane at `along` without making another brake
  /// hard or stop inside a reservation. `self` is ignored.
  bool has_gap(TrackId lane, float along, TravelMode kind, float speed, VehicleId self = {}) const;
  /// Puts the vehicle on a lane of the carriageway `route[step]`.
  VehicleId add(Vehicle vehicle, std::uint32_t step, TrackId lane, float along);
  void remove(VehicleId id);
  void advance(VehicleId id, float metres);

  // Planned paths, in streets_planning.cpp.

  /// The cost, in seconds, of leaving a step of the route from each of its lanes.
  using LaneCosts = std::array<float, LaneNetwork::max_lanes>;
  LaneCosts lane_costs(const Vehicle& vehicle, std::uint32_t step) const;
  /// Whether the route ends too soon for the driver to choose lanes.
  static bool needs_more_route(const Vehicle& vehicle);
  /// Adds legs up to the driver's horizon, and finds the next reservation.
  void plan_ahead(VehicleId id);
  /// The index in `legs` of the last lane that the vehicle can no longer avoid.
  std::size_t last_committed_leg(const Vehicle& vehicle) const;
  /// Drops the legs and the route after `leg`.
  void cut_route(VehicleId id, std::size_t leg);
  /// Makes the vehicle leave the road at the current end of its route.
  void end_route(VehicleId id);
  /// Starts a change to a neighbouring lane, which takes `metres`.
  void change_lane(VehicleId id, TrackId lane, float along, float metres);
  void reserve(VehicleId id);
  /// Gives up the vehicle's last reservation.
  void release(VehicleId id);
  /// Call after a crossing has been added.
  void refresh_crossings_ahead();
  /// Returns `far_away` if the stop lies beyond the vehicle's legs.
  PathOffset offset_of(const Vehicle& vehicle, const StopPosition& stop) const;

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  THRONG_FIELDS(vehicles_, active_, free_, last_number_);

  const LaneNetwork network;
  const ConflictTable conflicts{network};
  Crossings crossings;

 private:
  float along(const Entry& entry) const {
    return static_cast<float>(vehicles_[entry.id].offset - entry.start);
  }
  void join_queue(TrackId track, const Entry& entry);
  static void remove_entry(std::vector<Entry>& entries, VehicleId id, PathOffset start);
  void vacate_lane(VehicleId id, const PathLeg& leg, PathOffset until);

  void add_leg(VehicleId id, TrackId track, PathOffset start, std::uint32_t step,
               std::uint32_t junctions);
  void add_crossings_ahead(Vehicle& vehicle, const PathLeg& leg) const;
  void drop_legs(VehicleId id, std::size_t kept);
  TrackId choose_connector(const Vehicle& vehicle) const;
  float cost_of(const Vehicle& vehicle, TrackId connector, const LaneCosts& onward) const;
  /// Returns nothing if the reservation is short, or other traffic crosses all of it.
  std::optional<PathOffset> find_split_point(const Vehicle& vehicle,
                                             const JunctionReservation& reservation) const;
  void find_next_reservation(Vehicle& vehicle) const;

  Table<VehicleId, Vehicle> vehicles_;
  std::vector<VehicleId> active_;
  std::vector<VehicleId> free_;
  std::uint32_t last_number_ = 0;

  // These are derived from the vehicles, and not saved.
  Table<TrackId, std::vector<Entry>> queues_;
  Table<TrackId, std::vector<Entry>> expected_;
};

}  // namespace throng::traffic
