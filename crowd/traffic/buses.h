#pragma once

#include "crowd/traffic/passengers.h"
#include "crowd/traffic/roamers.h"

namespace throng::traffic {

/// A ride from one stop to another on a single bus.
struct Ride {
  StopId from;
  StopId to;
  /// When the bus is expected at `from`.
  Tick due = 0;

  static auto fields(auto& self) { return std::tie(self.from, self.to, self.due); }
};

/// A person's trip, for which a bus may be quicker than walking.
struct Journey {
  Vec2 from;
  Vec2 to;
  Tick start = 0;
  /// In metres a second.
  float pace = 1;
  /// The time to walk the whole way. Unset if the person must take a bus in any case.
  std::optional<float> walking_seconds;
};

/// Dispatches buses by the timetable, and has them call at their stops. Each bus is a smart object,
/// which is reused for later trips.
class Buses {
 public:
  struct Bus {
    enum class Phase : std::uint8_t { driving, letting_out, letting_in, leaving };

    VehicleId vehicle;
    ObjectId object;
    Trip trip;
    /// The index of the call that the bus is at or is heading for.
    std::uint32_t call = 0;
    Phase phase = Phase::driving;
    Tick stopped_at = 0;

    bool has_doors_open() const {
      return phase == Phase::letting_out || phase == Phase::letting_in;
    }
    static auto fields(auto& self) {
      return std::tie(self.vehicle, self.object, self.trip, self.call, self.phase, self.stopped_at);
    }
  };

  Buses(const Lines& lines, Streets& streets, const Roamers& roamers, Passengers& passengers,
        const agentlib::People& people, agentlib::Usables& usables, News& news)
      : lines_(lines),
        streets_(streets),
        roamers_(roamers),
        passengers_(passengers),
        people_(people),
        usables_(usables),
        news_(news) {}

  /// Call once a second. At tick 0, trips that should be under way start from their next stop.
  void dispatch(Tick now);
  /// Call after the vehicles have moved.
  void serve(Tick now);
  void note_departure(VehicleId vehicle);

  /// Null if the vehicle is not a bus.
  const Bus* find(VehicleId vehicle) const;
  /// The ride with the earliest expected arrival, or nothing if walking is about as quick.
  std::optional<Ride> best_ride(const Journey& journey, Tick now) const;

  static auto fields(auto& self) { return std::tie(self.pending_, self.on_duty_, self.off_duty_); }

 private:
  /// A trip that is waiting for room on the road.
  struct Duty {
    Trip trip;
    std::uint32_t call = 0;

    static auto fields(auto& self) { return std::tie(self.trip, self.call); }
  };

  void add_duties(Tick now);
  /// Returns true if the trip has started or has been cancelled.
  bool try_to_begin(Duty& duty, Tick now);
  /// The first position between the previous call and `call` where a bus can stand.
  std::optional<Halt> starting_point(const BusLine& line, std::uint32_t call) const;
  /// Returns false if a new bus is needed and the run has reached its limit of objects.
  bool have_a_spare(Position at);
  void put_on_duty(const Duty& duty, const Halt& start, Tick now);
  void make_for(Bus& bus, std::uint32_t call);
  bool is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const;
  bool ends_here(const Bus& bus) const;
  const Stop& stop_of(const Bus& bus) const {
    return lines_[lines_[bus.trip.line].calls[bus.call].stop];
  }
  void arrive(Bus& bus, Tick now);
  void let_in(Bus& bus, Tick now);
  bool may_pass_by(const Bus& bus, Tick now) const;
  void go_on(Bus& bus);
  void note_calling(const Bus& bus, bool has_begun);
  /// The first trip of the line that is expected at `call` at or after `from`, and when.
  std::optional<std::pair<Moment, Trip>> next_at(LineId line, std::uint32_t call, Moment from,
                                                 Tick now) const;

  const Lines& lines_;
  Streets& streets_;
  const Roamers& roamers_;
  Passengers& passengers_;
  const agentlib::People& people_;
  agentlib::Usables& usables_;
  News& news_;

  std::vector<Duty> pending_;
  std::vector<Bus> on_duty_;
  /// The objects of the buses that are off duty, longest idle first.
  std::vector<ObjectId> off_duty_;
};

}  // namespace throng::traffic
