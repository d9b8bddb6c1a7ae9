#pragma once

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

/// The vehicles on the lane network, and for each track the vehicles that are on it or bound for
/// it.
class Streets {
 public:
  /// A vehicle on a track.
  struct Entry {
    VehicleId id;
    /// The offset of the track's start on the vehicle's path.
    PathOffset start = 0;
    PathOffset leaves_at = far_away;
  };

  Streets(const city::Atlas& atlas, const city::RoadSearch& search, const RoadUse& use,
          const city::Calendar& calendar)
      : network(atlas, search, use), crossings(atlas, network), rules(search.roads(), calendar, 0) {
    queues_.resize(network.tracks().count);
    expected_.resize(network.tracks().count);
  }

  Vehicle& operator[](VehicleId id) { return vehicles_[id]; }
  const Vehicle& operator[](VehicleId id) const { return vehicles_[id]; }
  /// The vehicles on the road, in the order of their numbers.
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
  /// Returns `far_away` if the stop lies beyond the vehicle's legs.
  PathOffset offset_of(const Vehicle& vehicle, const StopPosition& stop) const;
  /// Whether a vehicle covers the point, or will within two seconds.
  bool is_in_traffic(Vec2 point, float z) const;

  city::RoadAccess access_to(CarriagewayId way, TravelMode mode) const {
    return rules.access(network[way].links.front(), mode);
  }
  /// Whether some of the carriageway's lanes are kept for buses at present.
  bool has_bus_lanes(CarriagewayId way) const {
    return network[way].has_bus_lanes && rules.has_bus_lanes(network[way].links.front());
  }
  /// Whether the lane is kept for buses at present, and the mode must keep out.
  bool is_reserved_against(TrackId lane, TravelMode mode) const {
    return network[lane].is_bus_lane && mode == TravelMode::car && has_bus_lanes(network[lane].way);
  }

  /// Whether a vehicle of that kind could stop anywhere in the span without blocking anybody.
  bool is_uncontested(TrackId track, VehicleKind kind, Span span) const;
  /// Whether a vehicle at that speed could enter the lane at `along` without making another brake
  /// hard or stop inside a reservation. `self` is ignored.
  bool has_gap(TrackId lane, float along, VehicleKind kind, float speed, VehicleId self = {}) const;

  /// Numbers the vehicle, unless it has been on the road before. It has no position until
  /// `put_on_lane` gives it one.
  VehicleId add(Vehicle vehicle);
  void remove(VehicleId id);
  void advance(VehicleId id, float metres);
  /// A vehicle joins the queue of its first leg.
  void add_leg(VehicleId id, TrackId track, PathOffset start, std::uint32_t step,
               std::uint32_t junctions);
  /// Also lists the crossings ahead afresh.
  void drop_legs(VehicleId id, std::size_t kept);
  /// Keeps the vehicle in the queue of a leg that it leaves, up to the offset `until`.
  void vacate_lane(VehicleId id, const PathLeg& leg, PathOffset until);
  /// Replaces a vehicle that was read from a checkpoint, and enters it on its tracks.
  void resume(VehicleId id, Vehicle restored);

  void validate_fields() const;
  void validate() const;
  THRONG_FIELDS(vehicles_, active_, free_, last_number_);

  const LaneNetwork network;
  const ConflictTable conflicts{network};
  Crossings crossings;
  /// They follow from the time, and are not saved.
  city::RoadRules rules;

 private:
  float along(const Entry& entry) const {
    return static_cast<float>(vehicles_[entry.id].offset - entry.start);
  }
  void join_queue(TrackId track, const Entry& entry);

  Table<VehicleId, Vehicle> vehicles_;
  std::vector<VehicleId> active_;
  std::vector<VehicleId> free_;
  std::uint32_t last_number_ = 0;

  // These are derived from the vehicles, and not saved.
  Table<TrackId, std::vector<Entry>> queues_;
  Table<TrackId, std::vector<Entry>> expected_;
};

}  // namespace throng::traffic
