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

}  // namespace

BusLines::BusLines(RoutedLines routed, const Streets& streets, const city::Atlas& atlas, Tick start)
    : omissions_(std::move(routed.omissions)), start_(start) {
  KnownStops known;
  for (RoutedLine& line : routed.lines) {
    add(std::move(line), streets, atlas, known);
  }
  const auto key = [](const Omission& omission) { return std::tie(omission.line, omission.why); };
  std::ranges::sort(omissions_, {}, key);
  omissions_.erase(std::ranges::unique(omissions_, {}, key).begin(), omissions_.end());
}

void BusLines::add(RoutedLine routed, const Streets& streets, const city::Atlas& atlas,
                   KnownStops& known) {
  const LaneNetwork& network = streets.network;
  BusLine line{routed.name, network.ways_along(routed.links), {}, {}, std::move(routed.departures)};
  line.timings.resize(routed.timings.size());
  for (std::size_t index = 0; index < routed.calls.size(); ++index) {
    const auto& [sign, link, name] = routed.calls[index];
    const auto step = static_cast<std::uint32_t>(
        network.ways_along(std::span(routed.links).first(link + 1)).size() - 1);
    const auto [entry, is_new] = known.try_emplace({line.ways[step], sign.point.x, sign.point.y});
    if (auto stop = is_new ? stop_near(sign, line.ways[step], streets, atlas) : std::nullopt) {
      stop->first_call = name;
      entry->second = stops_.add(std::move(*stop));
    }
    const StopId stop = entry->second;
    if (stop) stop_of_call_[name] = stop;
    if (!stop)
      omissions_.push_back(
          {line.name, fmt::format("there is no ground to get on from at \"{}\"", sign.name)});
    if (!stop || (!line.calls.empty() && line.calls.back().step == step &&
                  stops_[line.calls.back().stop].along >= stops_[stop].along))
      continue;
    line.calls.push_back({stop, step, name});
    for (std::size_t timing = 0; timing < line.timings.size(); ++timing) {
      line.max_duration = std::max(
          line.max_duration, line.timings[timing].emplace_back(routed.timings[timing][index]));
    }
  }
  if (line.calls.size() < 2)
    return omissions_.push_back({line.name, "fewer than two of its stops can be served"});
  for (std::uint32_t call = 0; call < line.calls.size(); ++call) {
    stops_[line.calls[call].stop].served_by.emplace_back(LineId::at(lines_.size()), call);
  }
  lines_.add(std::move(line));
}

std::vector<BusTrip> BusLines::trips_due(LineId id, std::size_t call, SignedTick from,
                                         SignedTick until) const {
  using city::Timetable;
  const BusLine& line = lines_[id];
  std::vector<BusTrip> trips;
  for (SignedTick day = (from + start_) / ticks_per_day - Timetable::days_before - 1;
       day <= (until + start_) / ticks_per_day; ++day) {
    const SignedTick midnight = day * ticks_per_day - start_;
    const SignedTick bit = day + Timetable::days_before;
    const auto runs = [&](std::uint64_t days) {
      return days == UINT64_MAX || (bit >= 0 && bit < 64 && (days >> bit & 1) != 0);
    };
    for (auto next = std::ranges::lower_bound(
             line.departures, (from - midnight) / ticks_per_second - line.max_duration - 1, {},
             &Timetable::Departure::start);
         next != line.departures.end(); ++next) {
      const BusTrip trip{id, next->timing, midnight + SignedTick{next->start} * ticks_per_second};
      if (trip.start >= until) break;
      if (runs(next->days) && due(trip, call) >= from && due(trip, call) < until)
        trips.push_back(trip);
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
