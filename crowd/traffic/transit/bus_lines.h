#pragma once

#include "crowd/traffic/driving/streets.h"
#include "crowd/traffic/transit/line_routing.h"

namespace throng::traffic {

using StopId = Id<struct StopTag>;
using LineId = Id<struct BusLineTag>;

/// Ticks from the start of the run. It is signed because a trip can begin before the run.
using SignedTick = std::int64_t;

struct Stop {
  std::string name;
  /// Where the centre of a bus stands, in the kerb lane.
  CarriagewayId way;
  float along = 0;
  /// The ground beside the bus's two doors, and where people wait.
  Position entrance;
  Position exit;
  Position waiting;
  Vec2 heading;
  /// The lines that call here, each with the index of the call.
  std::vector<std::pair<LineId, std::uint32_t>> served_by;
};

struct BusLine {
  struct Call {
    StopId stop;
    /// An index into `ways`.
    std::uint32_t step = 0;
  };

  std::string name;
  std::vector<CarriagewayId> ways;
  std::vector<Call> calls;
  std::vector<std::vector<std::int32_t>> timings;
  std::vector<city::Timetable::Departure> departures;
  /// The longest time from a departure to the last call, in seconds.
  std::int32_t max_duration = 0;
};

struct BusTrip {
  LineId line;
  std::uint32_t timing = 0;
  SignedTick start = 0;

  THRONG_FIELDS(line, timing, start);
};

/// The bus lines of a run, mapped onto its lanes. They never change.
class BusLines {
 public:
  /// `start` is the time of day at which the run begins.
  BusLines(RoutedLines routed, const Streets& streets, const city::Atlas& atlas, Tick start);

  const BusLine& operator[](LineId id) const { return lines_[id]; }
  const Stop& operator[](StopId id) const { return stops_[id]; }
  IdRange<LineId> ids() const { return lines_.ids(); }
  IdRange<StopId> stops() const { return stops_.ids(); }
  const std::vector<Omission>& omissions() const { return omissions_; }

  SignedTick due(const BusTrip& trip, std::size_t call) const {
    return trip.start + SignedTick{lines_[trip.line].timings[trip.timing][call]} * ticks_per_second;
  }
  /// The trips that are due at `call` in the interval [from, until).
  std::vector<BusTrip> trips_due(LineId id, std::size_t call, SignedTick from,
                                 SignedTick until) const;

 private:
  void add(RoutedLine routed, const Streets& streets, const city::Atlas& atlas);

  Table<LineId, BusLine> lines_;
  Table<StopId, Stop> stops_;
  /// The id is invalid where there is no ground to board from.
  std::map<std::tuple<CarriagewayId, float, float>, StopId> known_stops_;
  std::vector<Omission> omissions_;
  Tick start_;
};

}  // namespace throng::traffic
