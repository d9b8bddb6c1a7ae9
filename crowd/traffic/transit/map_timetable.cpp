#include "crowd/traffic/transit/map_timetable.h"

#include <map>
#include <utility>

#include "base/random.h"

namespace throng::traffic {
namespace {

/// Buses drive at about two thirds of the limits.
std::vector<CallTimes> usual_timing_of(const RoutedLine& line) {
  constexpr float seconds_per_stop = 12;
  constexpr float travel_time_factor = 1.5F;
  std::vector<CallTimes> timing(1);
  for (std::size_t call = 1; call < line.calls.size(); ++call) {
    const float driving = line.calls[call].driving_seconds - line.calls[call - 1].driving_seconds;
    const std::int32_t time =
        timing.back().departure +
        floor_to_int(seconds_per_stop + travel_time_factor * std::max(driving, 0.0F));
    timing.push_back({time, time});
  }
  return timing;
}

/// Says whether each of a rising sequence of ticks is within some hours.
class HoursCursor {
 public:
  HoursCursor(const city::OpeningHours& hours, const city::Calendar& calendar)
      : hours_(hours), calendar_(calendar) {}

  bool contains(Tick tick) {
    if (tick >= next_change_) {
      is_open_ = hours_.contains(calendar_, tick);
      next_change_ = hours_.next_change(calendar_, tick);
    }
    return is_open_;
  }
  Tick next_change() const { return next_change_; }

 private:
  const city::OpeningHours& hours_;
  const city::Calendar& calendar_;
  bool is_open_ = false;
  Tick next_change_ = 0;
};

}  // namespace

void generate_timetable(RoutedLine& line, const city::RoadGraphs::BusRoute& route,
                        std::uint32_t number, city::Calendar calendar) {
  using city::Timetable;
  constexpr Tick end = (Timetable::days_before + Timetable::days_covered) * ticks_per_day;
  line.timings = {usual_timing_of(line)};
  const Tick duration = static_cast<Tick>(line.timings.front().back().departure) * ticks_per_second;
  calendar.first_day -= std::chrono::days(Timetable::days_before);
  calendar.start = 0;
  HoursCursor service(route.hours, calendar);
  std::vector<HoursCursor> conditions;
  conditions.reserve(route.timed_intervals.size());
  for (const city::RoadGraphs::TimedInterval& timed : route.timed_intervals) {
    conditions.emplace_back(timed.hours, calendar);
  }

  std::map<Tick, std::uint64_t> days_by_start;
  bool is_running = false;
  // Each period lies within one day, and has one interval.
  for (Tick from = 0, until = 0; from < end; from = until) {
    const bool was_running = std::exchange(is_running, service.contains(from));
    const Tick closing = service.next_change();
    until = std::min(closing, from - from % ticks_per_day + ticks_per_day);
    if (!is_running) continue;
    Tick interval = route.interval;
    for (std::size_t index = 0; index < conditions.size(); ++index) {
      if (conditions[index].contains(from)) interval = route.timed_intervals[index].interval;
      until = std::min(until, conditions[index].next_change());
    }
    // The last bus ends its trip within the hours, unless they are too short for any.
    const Tick last = std::min(
        until, std::max(closing - std::min(closing, duration), was_running ? from : from + 1));
    if (last == from) continue;
    const Tick phase = Random(0, number, 0, "first bus").below(interval) % (last - from);
    for (Tick start = from + phase; start < last; start += interval) {
      days_by_start[start % ticks_per_day] |= std::uint64_t{1} << start / ticks_per_day;
    }
  }
  for (const auto& [start, days] : days_by_start) {
    line.departures.push_back({static_cast<std::int32_t>(start / ticks_per_second), 0, days});
  }
}

}  // namespace throng::traffic
