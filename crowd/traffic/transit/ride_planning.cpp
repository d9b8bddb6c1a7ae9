// Finds the best ride for a person's trip.

#include "crowd/traffic/transit/buses.h"

namespace throng::traffic {
namespace {

/// Whether a ride between those points takes the person nearer to their goal.
bool leads_on(Vec2 start, Vec2 end, const RideQuery& query) {
  return distance(end, query.to) <
             std::min(distance(query.from, query.to), distance(start, query.to)) &&
         distance(query.from, end) > distance(query.from, start);
}

/// People who were told to take the bus should not walk most of the way.
float weight_of_walking(const RideQuery& query) {
  return query.walking_seconds ? 1 : 3;
}

}  // namespace

std::optional<std::pair<SignedTick, BusTrip>> Buses::next_trip_at(LineId line, std::uint32_t call,
                                                                  SignedTick from, Tick now) const {
  constexpr SignedTick search_window = 2 * 60 * 60 * ticks_per_second;
  std::optional<std::pair<SignedTick, BusTrip>> next;
  const auto consider = [&](const BusTrip& trip, SignedTick expected) {
    if (expected >= from && (!next || expected < next->first)) next = {expected, trip};
  };
  for (const BusTrip& trip :
       lines_.trips_due(line, call, &CallTimes::earliest, from, from + search_window)) {
    if (lines_.due(trip, 0, &CallTimes::arrival) >= now + lead_in_time || now == 0)
      consider(trip, earliest_departure(trip, call));
  }
  // Trips that have started, or are waiting to start, may be running late.
  const auto consider_from = [&](const BusTrip& trip, std::uint32_t next_call) {
    if (trip.line != line || next_call > call) return;
    const std::vector<BusLine::Call>& calls = lines_[line].calls;
    const float driving = calls[call].driving_seconds - calls[next_call].driving_seconds;
    consider(trip, std::max(earliest_departure(trip, call),
                            now + static_cast<SignedTick>(driving * ticks_per_second)));
  };
  for (const Bus& bus : on_duty_) {
    consider_from(bus.trip, bus.call);
  }
  for (const PendingTrip& pending : pending_) {
    consider_from(pending.trip, pending.call);
  }
  return next;
}

std::optional<Ride> Buses::best_ride(const RideQuery& query, Tick now) const {
  // The ratio of walking distance to straight-line distance.
  constexpr float detour_factor = 1.3F;
  constexpr float ride_penalty_seconds = 45;
  constexpr float max_stop_distance = 2000;
  // A bus arrives equally early from any stop, but is easier to miss on the way to a far one.
  constexpr float miss_risk_weight = 0.1F;
  const float walking_weight = weight_of_walking(query);
  const auto seconds_between = [&](Vec2 a, Vec2 b) {
    return distance(a, b) * detour_factor / query.desired_speed;
  };
  std::optional<Ride> best;
  float least = query.walking_seconds.value_or(infinity) - ride_penalty_seconds;
  for (const StopId from : lines_.stops().ids()) {
    const Vec2 start = lines_[from].waiting.point;
    const float access = seconds_between(query.from, start);
    if (access * walking_weight >= least || distance(query.from, start) > max_stop_distance)
      continue;
    const SignedTick there = query.start + static_cast<SignedTick>(access * ticks_per_second);
    for (const auto& [id, call] : lines_[from].served_by) {
      const BusLine& line = lines_[id];
      if (!line.calls[call].rules.picks_up) continue;
      std::optional<std::pair<SignedTick, BusTrip>> bus;
      for (std::uint32_t later = call + 1; later < line.calls.size(); ++later) {
        const Vec2 end = lines_[line.calls[later].stop].exit.point;
        const float walking = (access + seconds_between(end, query.to)) * walking_weight;
        if (!line.calls[later].rules.drops_off || walking >= least || !leads_on(start, end, query))
          continue;
        if (!bus) bus = next_trip_at(id, call, there, now);
        if (!bus || is_closed(line, 0, line.calls[later].step)) break;
        const SignedTick due = lines_.due(bus->second, call, &CallTimes::departure);
        const SignedTick arrival = lines_.due(bus->second, later, &CallTimes::arrival) +
                                   std::max<SignedTick>(bus->first - due, 0);
        const float seconds = walking + access * miss_risk_weight +
                              static_cast<float>(arrival - there) / ticks_per_second;
        if (seconds >= least) continue;
        least = seconds;
        best = {from, line.calls[later].stop, static_cast<Tick>(bus->first)};
      }
    }
  }
  return best;
}

}  // namespace throng::traffic
