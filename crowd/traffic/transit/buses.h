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
    enum class Phase : std::uint8_t {
      driving,
      alighting,
      boarding,
      leaving,
      /// The riders get off, so that the bus can wait off the street.
      clearing,
      /// The bus has waited off the street, and draws up at the same stop again.
      returning,
    };

    /// Invalid for a bus that a restore has withdrawn, until the next tick sets its riders down.
    VehicleId vehicle;
    ObjectId object;
    BusTrip trip;
    /// The index of the call that the bus is at or is heading for.
    std::uint32_t call = 0;
    Phase phase = Phase::driving;
    Tick stopped_at = 0;

    bool has_doors_open() const {
      return phase == Phase::alighting || phase == Phase::boarding || phase == Phase::clearing;
    }
    bool is_bound_for_stop() const { return phase == Phase::driving || phase == Phase::returning; }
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
  /// A bus enters the road this long before its first call.
  static constexpr SignedTick lead_in_time = 25 * ticks_per_second;

  /// A trip that is waiting for room on the road, or at a stand off the street for its time.
  struct PendingTrip {
    BusTrip trip;
    std::uint32_t call = 0;
    /// These are set for a bus at a stand, which comes back as the same object and vehicle.
    ObjectId object;
    std::uint32_t vehicle_number = 0;

    THRONG_FIELDS(trip, call, object, vehicle_number);
  };

  // Entering and leaving the road, in bus_dispatch.cpp.

  /// Returns true if the trip has started or has been cancelled.
  bool try_to_begin(PendingTrip& pending, Tick now);
  /// The positions between the previous call and `call` where a bus can stand, which are about
  /// `metres` before the stop. The best comes first, and no other is worse by over `leeway`.
  std::vector<StopPosition> starting_points(const BusLine& line, std::uint32_t call, float metres,
                                            float leeway) const;
  /// How long before its departure a bus must be back from the stand.
  SignedTick boarding_time(ObjectId bus, const BusTrip& trip, std::uint32_t call) const;
  /// Whether the bus is in somebody's way, and has the time to go to a stand and come back.
  bool should_make_way(const Bus& bus, Tick now) const;
  void go_to_stand(Bus bus);
  void take_off_duty(ObjectId bus);

  // Calling at stops, in buses.cpp.

  void head_for_call(Bus& bus, std::uint32_t call);
  bool is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const;
  bool ends_here(const Bus& bus) const;
  std::span<const BusLine::Call> calls_from(const BusTrip& trip, std::uint32_t call) const {
    return std::span(lines_[trip.line].calls).subspan(call);
  }
  const BusLine::Call& call_of(const Bus& bus) const {
    return lines_[bus.trip.line].calls[bus.call];
  }
  const Stop& stop_of(const Bus& bus) const { return lines_[call_of(bus).stop]; }
  SignedTick earliest_departure(const BusTrip& trip, std::uint32_t call) const {
    return lines_.due(trip, call, &CallTimes::earliest);
  }
  void arrive(Bus& bus, Tick now);
  void start_alighting(Bus& bus);
  void update_call(Bus& bus, Tick now);
  void update_boarding(Bus& bus, Tick now);
  bool may_skip_stop(const Bus& bus, Tick now) const;
  /// The share of the speed limits at which a bus that has just left a stop drives to the next.
  float speed_factor_for(const Bus& bus, Tick now) const;
  bool has_follower(const Bus& bus, bool must_be_held_up) const;
  void leave_stop(Bus& bus, Tick now);
  void report_stop_call(const Bus& bus, bool has_begun);

  // Planning rides, in ride_planning.cpp.

  /// The first trip of the line that is sure not to leave `call` before `from`, and when it may.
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
