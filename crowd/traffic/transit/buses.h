#pragma once

#include "crowd/traffic/demand/random_trips.h"
#include "crowd/traffic/transit/passengers.h"

namespace throng::traffic {

/// A ride from one stop to another on a single bus.
struct Ride {
  StopId from;
  StopId to;
  /// When the bus is expected at `from`.
  Tick due = 0;

  THRONG_FIELDS(from, to, due);
};

/// A person's trip, for which a bus may be quicker than walking.
struct RideQuery {
  Vec2 from;
  Vec2 to;
  Tick start = 0;
  /// In metres a second.
  float desired_speed = 1;
  /// The time to walk the whole way. Unset if the person must take a bus in any case.
  std::optional<float> walking_seconds;
};

/// Dispatches buses by the timetable, and has them call at their stops. Each bus is a smart object,
/// which is reused for later trips.
class Buses {
 public:
  struct Bus {
    enum class Phase : std::uint8_t { driving, alighting, boarding, leaving };

    /// Invalid for a bus that a restore has withdrawn, until the next tick sets its riders down.
    VehicleId vehicle;
    ObjectId object;
    BusTrip trip;
    /// The index of the call that the bus is at or is heading for.
    std::uint32_t call = 0;
    Phase phase = Phase::driving;
    Tick stopped_at = 0;

    bool has_doors_open() const { return phase == Phase::alighting || phase == Phase::boarding; }
    THRONG_FIELDS(vehicle, object, trip, call, phase, stopped_at);
  };

  Buses(const BusLines& lines, Streets& streets, const RandomTrips& random_trips,
        Passengers& passengers, TrafficContext& context)
      : lines_(lines),
        streets_(streets),
        random_trips_(random_trips),
        passengers_(passengers),
        context_(context) {}

  /// Call once a second. At tick 0, trips that should be under way start from their next stop.
  void dispatch(Tick now);
  /// Call after the vehicles have moved.
  void update(Tick now);
  void on_vehicle_left(VehicleId vehicle);

  /// Null if the vehicle is not a bus.
  const Bus* find(VehicleId vehicle) const;
  /// The ride with the earliest expected arrival, or nothing if walking is about as quick.
  std::optional<Ride> best_ride(const RideQuery& query, Tick now) const;

  /// Call after reading the fields. A trip whose next call no longer exists loses its line.
  void renumber(const LineNames& names);
  /// Whether the bus can go on along its line with the route that `vehicle` has.
  bool fits_line(const Bus& bus, const Vehicle& vehicle) const;
  /// Call after `put_back`. A bus that has found no room is withdrawn.
  void on_put_back(VehicleId id, bool has_found_room);
  /// Covers the passengers too.
  void validate() const;
  THRONG_FIELDS(pending_, on_duty_, off_duty_);

 private:
  /// A trip that is waiting for room on the road.
  struct PendingTrip {
    BusTrip trip;
    std::uint32_t call = 0;

    THRONG_FIELDS(trip, call);
  };

  /// Returns true if the trip has started or has been cancelled.
  bool try_to_begin(PendingTrip& pending, Tick now);
  /// The first position between the previous call and `call` where a bus can stand.
  std::optional<StopPosition> starting_point(const BusLine& line, std::uint32_t call) const;
  void head_for_call(Bus& bus, std::uint32_t call);
  bool is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const;
  bool ends_here(const Bus& bus) const;
  const Stop& stop_of(const Bus& bus) const {
    return lines_[lines_[bus.trip.line].calls[bus.call].stop];
  }
  void arrive(Bus& bus, Tick now);
  void update_boarding(Bus& bus, Tick now);
  bool may_skip_stop(const Bus& bus, Tick now) const;
  void leave_stop(Bus& bus);
  void report_stop_call(const Bus& bus, bool has_begun);
  /// The first trip of the line that is expected at `call` at or after `from`, and when.
  std::optional<std::pair<SignedTick, BusTrip>> next_trip_at(LineId line, std::uint32_t call,
                                                             SignedTick from, Tick now) const;

  const BusLines& lines_;
  Streets& streets_;
  const RandomTrips& random_trips_;
  Passengers& passengers_;
  TrafficContext& context_;
  const agentlib::ObjectDirectory& objects_ = context_.objects;
  agentlib::TrafficObjects& traffic_objects_ = context_.traffic_objects;

  std::vector<PendingTrip> pending_;
  std::vector<Bus> on_duty_;
  /// The objects of the buses that are off duty, longest idle first.
  std::vector<ObjectId> off_duty_;
};

}  // namespace throng::traffic
