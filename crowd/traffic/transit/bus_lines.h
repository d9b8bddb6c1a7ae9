#pragma once

#include <array>

#include "base/sections.h"
#include "crowd/traffic/driving/streets.h"
#include "crowd/traffic/transit/line_routing.h"

namespace throng::traffic {

using StopId = Id<struct StopTag>;
using LineId = Id<struct BusLineTag>;

inline constexpr VehicleKind bus_kind =
    city::vehicle_kind_with(&VehicleType::follows_timetable, true);
inline constexpr const VehicleType& bus_type = vehicle_type_of(bus_kind);

/// The inside of a bus, in metres on its own axes: x is forwards, and y is towards the kerb.
namespace vehicle_layout {
inline constexpr float floor_height = 0.35F;
/// The x of the doors. People board at the front, and alight in the middle.
inline constexpr float entrance = 4.9F;
inline constexpr float exit = -0.7F;
/// The y of the step of either door.
inline constexpr float door_step_y = 1.0F;
inline constexpr float row_pitch = 0.75F;

/// Seats are taken in this order: from the back, a row at a time.
inline constexpr auto seats = [] {
  std::array<Vec2, 50> all{};
  std::size_t count = 0;
  for (int row = -6; row <= 6; ++row) {
    for (const float y : {-0.93F, -0.46F, 0.93F, 0.46F}) {
      if (row != 0 || y < 0) all[count++] = {exit + static_cast<float>(row) * row_pitch, y};
    }
  }
  return all;
}();
}  // namespace vehicle_layout

/// Ticks from the start of the run. It is signed because a trip can begin before the run.
using SignedTick = std::int64_t;

struct Stop {
  std::string name;
  /// Where the centre of a bus stands, in the kerb lane.
  float along = 0;
  /// The ground beside the bus's two doors, and where people wait.
  Position entrance;
  Position exit;
  Position waiting;
  Vec2 heading;
  /// The lines that call here, each with the index of the call.
  std::vector<std::pair<LineId, std::uint32_t>> served_by;
  CallName first_call;

  /// Enough to find the stop again and, if it no longer exists, for people to wait there in vain.
  THRONG_FIELDS(first_call, name, waiting, heading);
};

struct BusLine {
  struct Call {
    StopId stop;
    /// An index into `ways`.
    std::uint32_t step = 0;
    CallName name;
    city::Timetable::CallRules rules;
    /// From the first call, at the speed limits.
    float driving_seconds = 0;
  };

  std::string name;
  std::vector<CarriagewayId> ways;
  std::vector<Call> calls;
  std::vector<std::vector<CallTimes>> timings;
  std::vector<city::Timetable::Departure> departures;
  /// The longest time from a trip's start until it leaves the last call, in seconds.
  std::int32_t max_duration = 0;
};

struct BusTrip {
  LineId line;
  std::uint32_t timing = 0;
  SignedTick start = 0;

  void validate_fields() const {
    THRONG_ASSERT(start > -SignedTick{never} && start < SignedTick{never});
  }
  THRONG_FIELDS(line, timing, start);
};

/// The name of each call of each line, which a checkpoint holds beside their indices.
using LineNames = Table<LineId, std::vector<CallName>>;

/// The bus lines of a run, mapped onto its lanes.
class BusLines {
 public:
  /// `start` is the time of day at which the run begins.
  BusLines(RoutedLines routed, const Streets& streets, const city::Atlas& atlas, Tick start);

  const BusLine& operator[](LineId id) const { return lines_[id]; }
  const Stop& operator[](StopId id) const { return stops_[id]; }
  IdRange<LineId> ids() const { return lines_.ids(); }
  const Table<StopId, Stop>& stops() const { return stops_; }
  const std::vector<Omission>& omissions() const { return omissions_; }

  using Moment = std::int32_t CallTimes::*;

  SignedTick due(const BusTrip& trip, std::size_t call, Moment moment) const {
    const CallTimes& times = lines_[trip.line].timings[trip.timing][call];
    return trip.start + SignedTick{times.*moment} * ticks_per_second;
  }
  /// The trips for which that moment of the call lies in the interval [from, until). Beyond the
  /// timetable's last day, its last eight weeks repeat.
  std::vector<BusTrip> trips_due(LineId id, std::size_t call, Moment moment, SignedTick from,
                                 SignedTick until) const;
  /// The line that makes the call, and the call's index in it. The id is invalid if there is none.
  std::pair<LineId, std::uint32_t> find(CallName name) const;

  void save(StateWriter& state) const;
  /// Gives each stop the id that it has in the checkpoint, so that stored StopIds hold wherever
  /// they are. A stored stop that no longer exists is kept without lines. Returns the stored lines.
  LineNames restore(StateReader& state);

 private:
  /// The stop for each carriageway and sign. It is invalid where there is no ground to board from.
  using KnownStops = std::map<std::tuple<CarriagewayId, float, float>, StopId>;

  void add(RoutedLine routed, const Streets& streets, const city::Atlas& atlas, KnownStops& known);

  Table<LineId, BusLine> lines_;
  Table<StopId, Stop> stops_;
  std::map<CallName, StopId> stop_of_call_;
  std::vector<Omission> omissions_;
  Tick start_;
};

}  // namespace throng::traffic
