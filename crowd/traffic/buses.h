#pragma once

#include "crowd/traffic/passengers.h"
#include "crowd/traffic/roamers.h"

namespace throng::traffic {

/// From one stop to another, without changing.
struct Ride {
  StopId from;
  StopId to;
  /// When the bus is expected.
  Tick due = 0;

  static auto fields(auto& self) { return std::tie(self.from, self.to, self.due); }
};

/// Somebody's journey, for which a ride may be worth it.
struct Journey {
  Vec2 from;
  Vec2 to;
  Tick start = 0;
  /// Metres a second.
  float pace = 1;
  /// For the whole way on foot. Nothing for those who are to ride in any case.
  std::optional<float> walking_seconds;
};

/// Sends buses out by the timetable, and has them call at their stops. Each is a smart object while
/// it is on duty, and that object is used again for a later trip.
class Buses {
 public:
  struct Bus {
    enum class Phase : std::uint8_t { driving, letting_out, letting_in, leaving };

    VehicleId vehicle;
    ObjectId object;
    Trip trip;
    /// The one that it is at or is making for.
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

  /// Once a second. At the start, those that should be under way begin from their next stop.
  void dispatch(Tick now);
  /// After the vehicles have moved.
  void serve(Tick now);
  void note_departure(VehicleId vehicle);

  /// Null for any other vehicle.
  const Bus* find(VehicleId vehicle) const;
  /// The one that is expected to end the journey soonest; nothing if walking is about as quick.
  std::optional<Ride> best_ride(const Journey& journey, Tick now) const;

  static auto fields(auto& self) { return std::tie(self.pending_, self.on_duty_, self.off_duty_); }

 private:
  /// A trip that waits for room to begin.
  struct Duty {
    Trip trip;
    std::uint32_t call = 0;

    static auto fields(auto& self) { return std::tie(self.trip, self.call); }
  };

  void add_duties(Tick now);
  /// Returns whether it has been dealt with.
  bool try_to_begin(Duty& duty, Tick now);
  /// The first place before that call where a bus can stand, as a step and a length along it.
  std::optional<Halt> starting_point(const BusLine& line, std::uint32_t call) const;
  /// Returns false if the run has all the objects that it can.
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
  /// When the next bus of a line is expected at a call, from that moment on.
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
  /// The one that has rested longest is first.
  std::vector<ObjectId> off_duty_;
};

}  // namespace throng::traffic
