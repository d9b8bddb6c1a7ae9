#include "crowd/traffic/transit/bus_lines.h"

namespace throng::traffic {
namespace {

constexpr Section stops_section{"bus stops"};
constexpr Section lines_section{"bus lines"};

/// The nearest standing room on the kerb side of a bus, `ahead` metres in front of its centre.
std::optional<Position> ground_beside(const TrackPoint& bus, Level level, float ahead, float least,
                                      const city::Atlas& atlas) {
  constexpr float max_aside = 7;
  constexpr float min_clearance = 0.35F;
  const bool is_on_left = atlas.city().driving_side == city::DrivingSide::left;
  const Vec2 to_the_kerb = is_on_left ? left_of(bus.heading) : right_of(bus.heading);
  for (float aside = least; aside < max_aside; aside += 0.25F) {
    const Position at{bus.point + bus.heading * ahead + to_the_kerb * (bus_type.width / 2 + aside),
                      level};
    if (atlas.has_standing_room(at) && atlas.walls(level).clearance(at.point) > min_clearance &&
        atlas.city().areas[atlas.area_at(at)].kind != city::AreaKind::crossing)
      return at;
  }
  return std::nullopt;
}

/// Places the stop as near to the sign as a bus can stand with ground at both doors, and outside
/// all conflicts if possible.
std::optional<Stop> stop_near(const city::RoadGraphs::BusStop& sign, CarriagewayId way,
                              const Streets& streets, const city::Atlas& atlas) {
  constexpr float door_offset = 0.65F;
  constexpr float waiting_offset = 1.4F;
  constexpr std::array shifts{0, -3, 3, -6, 6, -9, 9, -12, 12, -16, 16, -20, 20};
  const TrackId lane = streets.network[way].lanes.front();
  const Track& track = streets.network[lane];
  const float wanted = track.nearest_to(sign.point) - vehicle_layout::entrance;
  for (const bool may_obstruct : {false, true}) {
    for (const int shift : shifts) {
      const float along = std::clamp(wanted + static_cast<float>(shift), 0.0F, track.length);
      const bool is_near_an_end = std::min(along, track.length - along) < 1;
      if (!may_obstruct &&
          (is_near_an_end || !streets.is_uncontested(lane, bus_kind, {along, along})))
        continue;
      const TrackPoint bus = track.at(along);
      const auto ground_at = [&](float ahead, float least) {
        return ground_beside(bus, track.levels[0], ahead, least, atlas);
      };
      const auto entrance = ground_at(vehicle_layout::entrance, door_offset);
      const auto exit = ground_at(vehicle_layout::exit, door_offset);
      if (!entrance || !exit) continue;
      const auto waiting = ground_at(vehicle_layout::entrance + 2, waiting_offset);
      const bool is_in_sight =
          waiting && atlas.walls(waiting->level).is_clear({waiting->point, entrance->point});
      return Stop{sign.name.empty() ? "bus stop" : sign.name, along,      *entrance, *exit,
                  is_in_sight ? *waiting : *entrance,         bus.heading};
    }
  }
  return std::nullopt;
}

/// Makes the line's last call last until the end of another at the same place. Many feeds give a
/// layover as two calls.
void prolong_last_call(BusLine& line, const RoutedLine& routed, std::size_t other) {
  city::Timetable::CallRules& rules = line.calls.back().rules;
  rules.picks_up |= routed.calls[other].rules.picks_up;
  rules.drops_off |= routed.calls[other].rules.drops_off;
  rules.is_timepoint |= routed.calls[other].rules.is_timepoint;
  for (std::size_t timing = 0; timing < line.timings.size(); ++timing) {
    line.timings[timing].back().departure = routed.timings[timing][other].departure;
  }
}

/// Between timepoints, a bus can gain on the timetable by as much as the speed limits allow.
void set_earliest_departures(std::span<const BusLine::Call> calls, std::span<CallTimes> timing) {
  for (std::size_t call = 0; call < calls.size(); ++call) {
    CallTimes& times = timing[call];
    times.earliest = times.departure;
    if (call == 0 || calls[call].rules.is_timepoint) continue;
    const float driving = calls[call].driving_seconds - calls[call - 1].driving_seconds;
    const std::int32_t gain = times.arrival - timing[call - 1].earliest - floor_to_int(driving);
    times.earliest -= std::max(gain, 0);
  }
}

}  // namespace

BusLines::BusLines(RoutedLines routed, const Streets& streets, const city::Atlas& atlas, Tick start)
    : omissions_(std::move(routed.omissions)), start_(start) {
  KnownStops known;
  for (RoutedLine& line : routed.lines) {
    add(std::move(line), streets, atlas, known);
  }
  std::ranges::sort(omissions_);
  omissions_.erase(std::ranges::unique(omissions_).begin(), omissions_.end());
}

void BusLines::add(RoutedLine routed, const Streets& streets, const city::Atlas& atlas,
                   KnownStops& known) {
  const LaneNetwork& network = streets.network;
  BusLine line{routed.name, network.ways_along(routed.links), {}, {}, std::move(routed.departures)};
  line.timings.resize(routed.timings.size());
  for (std::size_t index = 0; index < routed.calls.size(); ++index) {
    const auto& [sign, link, name, rules, driving_seconds] = routed.calls[index];
    const auto step = static_cast<std::uint32_t>(
        network.ways_along(std::span(routed.links).first(link + 1)).size() - 1);
    const auto [entry, is_new] = known.try_emplace({line.ways[step], sign.point.x, sign.point.y});
    if (auto stop = is_new ? stop_near(sign, line.ways[step], streets, atlas) : std::nullopt) {
      stop->first_call = name;
      entry->second = stops_.add(std::move(*stop));
    }
    const StopId stop = entry->second;
    if (!stop) {
      omissions_.push_back(
          {line.name, fmt::format("there is no ground to get on from at \"{}\"", sign.name)});
      continue;
    }
    stop_of_call_[name] = stop;
    if (!line.calls.empty() && line.calls.back().step == step &&
        stops_[line.calls.back().stop].along >= stops_[stop].along) {
      prolong_last_call(line, routed, index);
      continue;
    }
    line.calls.push_back({stop, step, name, rules, driving_seconds});
    for (std::size_t timing = 0; timing < line.timings.size(); ++timing) {
      line.timings[timing].push_back(routed.timings[timing][index]);
    }
  }
  if (line.calls.size() < 2)
    return omissions_.push_back({line.name, "fewer than two of its stops can be served"});
  for (std::vector<CallTimes>& timing : line.timings) {
    set_earliest_departures(line.calls, timing);
    line.max_duration = std::max(line.max_duration, timing.back().departure);
  }
  for (std::uint32_t call = 0; call < line.calls.size(); ++call) {
    stops_[line.calls[call].stop].served_by.emplace_back(LineId::at(lines_.size()), call);
  }
  lines_.add(std::move(line));
}

std::vector<BusTrip> BusLines::trips_due(LineId id, std::size_t call, Moment moment,
                                         SignedTick from, SignedTick until) const {
  using city::Timetable;
  constexpr SignedTick repeated_days = 8 * 7;
  constexpr SignedTick first_repeated = Timetable::days_covered - repeated_days;
  const BusLine& line = lines_[id];
  std::vector<BusTrip> trips;
  // A trip that leaves at midnight can reach its first stop on the day before.
  for (SignedTick day =
           std::max<SignedTick>((from + start_) / ticks_per_day - 1, 0) - Timetable::days_before;
       day <= (until + start_) / ticks_per_day + 1; ++day) {
    const SignedTick midnight = day * ticks_per_day - start_;
    const SignedTick bit =
        Timetable::days_before +
        (day < first_repeated ? day : first_repeated + (day - first_repeated) % repeated_days);
    for (auto next = std::ranges::lower_bound(
             line.departures, (from - midnight) / ticks_per_second - line.max_duration - 1, {},
             &Timetable::Departure::start);
         next != line.departures.end(); ++next) {
      const BusTrip trip{id, next->timing, midnight + SignedTick{next->start} * ticks_per_second};
      if (trip.start >= until) break;
      const SignedTick time = due(trip, call, moment);
      if ((next->days >> bit & 1) != 0 && time >= from && time < until) trips.push_back(trip);
    }
  }
  return trips;
}

std::pair<LineId, std::uint32_t> BusLines::find(CallName name) const {
  const auto stop = stop_of_call_.find(name);
  if (stop == stop_of_call_.end()) return {};
  for (const auto& [line, call] : stops_[stop->second].served_by) {
    if (lines_[line].calls[call].name == name) return {line, call};
  }
  return {};
}

void BusLines::save(StateWriter& state) const {
  LineNames names;
  for (const BusLine& line : lines_) {
    std::ranges::transform(line.calls, std::back_inserter(names[names.add({})]),
                           &BusLine::Call::name);
  }
  state.write(stops_section, stops_);
  state.write(lines_section, names);
}

LineNames BusLines::restore(StateReader& state) {
  auto built = std::exchange(stops_, state.read<Table<StopId, Stop>>(stops_section));
  std::map<StopId, StopId> new_ids;
  for (const StopId stored : stops_.ids()) {
    const auto found = stop_of_call_.find(stops_[stored].first_call);
    if (found != stop_of_call_.end()) new_ids[found->second] = stored;
  }
  for (const StopId id : built.ids()) {
    if (!new_ids.contains(id)) new_ids[id] = stops_.add({});
    for (const auto& [line, call] : built[id].served_by) {
      lines_[line].calls[call].stop = new_ids[id];
    }
    stops_[new_ids[id]] = std::move(built[id]);
  }
  for (auto& [name, stop] : stop_of_call_) {
    stop = new_ids[stop];
  }
  return state.read<LineNames>(lines_section);
}

}  // namespace throng::traffic
