#include "crowd/traffic/transit/buses.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {

constexpr SignedTick ticks_per_minute = 60 * ticks_per_second;
/// A bus enters the road this long before its first call.
constexpr SignedTick lead_in_time = 25 * ticks_per_second;

void Buses::dispatch(Tick now) {
  for (const LineId id : lines_.ids()) {
    const SignedTick horizon = now + lead_in_time + ticks_per_second;
    if (now > 0) {
      for (const BusTrip& trip : lines_.trips_due(id, 0, now + lead_in_time, horizon)) {
        pending_.push_back({trip, 0});
      }
      continue;
    }
    const std::size_t last = lines_[id].calls.size() - 1;
    for (const BusTrip& trip : lines_.trips_due(
             id, last - 1, 0, horizon + SignedTick{lines_[id].max_duration} * ticks_per_second)) {
      std::uint32_t call = 0;
      while (lines_.due(trip, call) < 0) {
        ++call;
      }
      if (lines_.due(trip, 0) < horizon) pending_.push_back({trip, call});
    }
  }
  for (PendingTrip& pending : std::exchange(pending_, {})) {
    if (!try_to_begin(pending, now)) pending_.push_back(pending);
  }
}

bool Buses::is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const {
  return std::any_of(line.ways.begin() + from_step, line.ways.begin() + to_step + 1,
                     [&](CarriagewayId way) { return random_trips_.is_closed(way); });
}

std::optional<StopPosition> Buses::starting_point(const BusLine& line, std::uint32_t call) const {
  constexpr float stride = 2;
  const float half = bus_type.length / 2;
  const BusLine::Call& first = line.calls[call];
  for (std::uint32_t step = call == 0 ? 0 : line.calls[call - 1].step; step <= first.step; ++step) {
    const TrackId lane = streets_.network[line.ways[step]].lanes.front();
    const float length = streets_.network[lane].length;
    const float end =
        std::min(length - half, step == first.step ? lines_[first.stop].along : length);
    for (float along = std::min(half, end); along >= 0 && along <= end; along += stride) {
      if (streets_.is_uncontested(lane, bus_kind, {along, along})) return StopPosition{step, along};
    }
  }
  return std::nullopt;
}

bool Buses::try_to_begin(PendingTrip& pending, Tick now) {
  constexpr SignedTick max_start_delay = 15 * ticks_per_minute;
  const BusLine& line = lines_[pending.trip.line];
  const auto cancel = [&](const char* why) {
    context_.outbox.events.push_back({"cancelled", "buses", line.name, why});
    return true;
  };
  std::optional<StopPosition> start = starting_point(line, pending.call);
  while (!start && pending.call + 2 < line.calls.size()) {
    start = starting_point(line, ++pending.call);
  }
  if (!start) return cancel("there is no room for a bus to stand before its stops");
  if (is_closed(line, start->step, line.calls[pending.call + 1].step))
    return cancel("a street is closed");
  if (now > lines_.due(pending.trip, pending.call) + max_start_delay)
    return cancel("the street has been full for 15 min");
  const TrackId lane = streets_.network[line.ways[start->step]].lanes.front();
  const Track& track = streets_.network[lane];
  if (!streets_.has_gap(lane, start->along, bus_kind, 0) ||
      !is_clear_of_people(track, start->along, bus_kind, context_.population.people()))
    return false;
  std::erase_if(off_duty_,
                [&](ObjectId bus) { return objects_.find(objects_.name_of(bus)) != bus; });
  if (off_duty_.empty()) {
    const Position at{track.at(start->along).point, track.levels[0]};
    const ObjectId object = traffic_objects_.add_vehicle_object(bus_type.object_kind, at);
    if (!object) return cancel("the run has all the objects that it can have");
    off_duty_.push_back(object);
  }
  const VehicleId id = streets_.add(
      {.kind = bus_kind, .moved_at = now, .route = line.ways, .leaves_at_route_end = true});
  put_on_lane(streets_, id, start->step, lane, start->along);
  Bus& bus = on_duty_.emplace_back(Bus{id, off_duty_.front(), pending.trip});
  off_duty_.erase(off_duty_.begin());
  traffic_objects_.set_variable(bus.object, "line", line.name);
  head_for_call(bus, pending.call);
  return true;
}

void Buses::head_for_call(Bus& bus, std::uint32_t call) {
  bus.call = call;
  bus.phase = Bus::Phase::driving;
  streets_[bus.vehicle].next_stop = {lines_[bus.trip.line].calls[call].step, stop_of(bus).along};
  traffic_objects_.set_variable(bus.object, "state", "driving");
  traffic_objects_.set_variable(bus.object, "stop", stop_of(bus).name);
}

bool Buses::ends_here(const Bus& bus) const {
  const BusLine& line = lines_[bus.trip.line];
  return bus.call + 1 == line.calls.size() ||
         is_closed(line, line.calls[bus.call].step + 1, line.calls[bus.call + 1].step);
}

void Buses::report_stop_call(const Bus& bus, bool has_begun) {
  const Stop& stop = stop_of(bus);
  const auto is_there_too = [&](const Bus& other) {
    return &other != &bus && other.has_doors_open() && stop_of(other).name == stop.name;
  };
  if (has_begun || std::ranges::none_of(on_duty_, is_there_too))
    context_.outbox.stop_calls.push_back({stop.name, stop.waiting.point, has_begun});
}

void Buses::arrive(Bus& bus, Tick now) {
  const BusLine& line = lines_[bus.trip.line];
  bus.phase = Bus::Phase::alighting;
  bus.stopped_at = now;
  traffic_objects_.set_variable(bus.object, "state", "alighting");
  context_.outbox.events.push_back(
      {"called", objects_.name_of(bus.object), stop_of(bus).name, line.name});
  report_stop_call(bus, true);
  passengers_.start_alighting(bus.object, line.calls[bus.call].stop, ends_here(bus));
}

void Buses::update_boarding(Bus& bus, Tick now) {
  constexpr Tick min_dwell = 5 * ticks_per_second;
  /// An early bus waits at most `max_wait`. A bus takes nobody new on after `max_boarding`.
  constexpr Tick max_wait = 45 * ticks_per_second;
  constexpr Tick max_boarding = 120 * ticks_per_second;
  const BusLine& line = lines_[bus.trip.line];
  const bool is_terminus = ends_here(bus);
  const Tick dwell = now - bus.stopped_at;
  if (!is_terminus && dwell < max_boarding) {
    const script::Value capacity = objects_.value_of(bus.object, "capacity");
    passengers_.start_boarding(
        bus.object, line.calls[bus.call].stop, std::span(line.calls).subspan(bus.call + 1),
        capacity.number() != nullptr ? static_cast<std::size_t>(std::max(*capacity.number(), 0.0))
                                     : vehicle_layout::seats.size());
  }
  const bool is_early = !is_terminus && now < lines_.due(bus.trip, bus.call) && dwell < max_wait;
  if (dwell < min_dwell || is_early || passengers_.is_boarding_or_alighting(bus.object)) return;
  // A street ahead may have been closed during boarding.
  if (is_terminus && passengers_.count_in(bus.object) > 0) {
    bus.phase = Bus::Phase::alighting;
    return passengers_.start_alighting(bus.object, line.calls[bus.call].stop, true);
  }
  report_stop_call(bus, false);
  leave_stop(bus);
}

// A late bus stops only on request.
bool Buses::may_skip_stop(const Bus& bus, Tick now) const {
  constexpr float decision_distance = 110;
  const Vehicle& vehicle = streets_[bus.vehicle];
  const BusLine& line = lines_[bus.trip.line];
  return now > lines_.due(bus.trip, bus.call) + ticks_per_minute / 2 &&
         vehicle.metres_to(streets_.offset_of(vehicle, vehicle.next_stop)) < decision_distance &&
         !passengers_.is_requested(bus.object, line.calls[bus.call].stop) &&
         !(ends_here(bus) && passengers_.count_in(bus.object) > 0);
}

void Buses::leave_stop(Bus& bus) {
  if (!ends_here(bus)) return head_for_call(bus, bus.call + 1);
  const BusLine& line = lines_[bus.trip.line];
  bus.phase = Bus::Phase::leaving;
  streets_[bus.vehicle].next_stop = {};
  traffic_objects_.set_variable(bus.object, "state", "driving");
  traffic_objects_.set_variable(bus.object, "stop", "");
  if (!is_closed(line, line.calls[bus.call].step, static_cast<std::uint32_t>(line.ways.size() - 1)))
    return;
  cut_route(streets_, bus.vehicle);
  end_route(streets_, bus.vehicle);
}

void Buses::update(Tick now) {
  constexpr float stop_tolerance = 0.7F;
  constexpr Tick check_period = 5;
  while (const Bus* withdrawn = find({})) {
    context_.outbox.events.push_back(
        {"cancelled", "buses", objects_.value_of(withdrawn->object, "line").to_string(),
         "the streets or the stops have changed since the checkpoint"});
    passengers_.set_down(withdrawn->object);
    on_vehicle_left({});
  }
  for (Bus& bus : on_duty_) {
    const Vehicle& vehicle = streets_[bus.vehicle];
    if (bus.phase == Bus::Phase::driving && vehicle.speed == 0 &&
        vehicle.metres_to(streets_.offset_of(vehicle, vehicle.next_stop)) < stop_tolerance)
      arrive(bus, now);
    const bool is_check_tick = now % check_period == 0;
    if (is_check_tick && bus.phase == Bus::Phase::driving && may_skip_stop(bus, now))
      leave_stop(bus);
    if (is_check_tick && bus.phase == Bus::Phase::alighting &&
        !passengers_.is_boarding_or_alighting(bus.object)) {
      bus.phase = Bus::Phase::boarding;
      traffic_objects_.set_variable(bus.object, "state", "boarding");
    }
    if (is_check_tick && bus.phase == Bus::Phase::boarding) update_boarding(bus, now);
    const BusPose pose{bus.object, streets_.footprint_at(vehicle, vehicle.offset),
                       streets_.level_of(vehicle),
                       context_.atlas.city().driving_side == city::DrivingSide::left};
    passengers_.carry(pose, lines_[bus.trip.line].calls[bus.call].stop);
    if (!is_check_tick) continue;
    traffic_objects_.move_object(bus.object, {pose.footprint.hull.centre, pose.level});
    traffic_objects_.set_variable(bus.object, "riders", passengers_.count_in(bus.object));
  }
}

const Buses::Bus* Buses::find(VehicleId vehicle) const {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  return bus == on_duty_.end() ? nullptr : &*bus;
}

void Buses::on_vehicle_left(VehicleId vehicle) {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  traffic_objects_.set_variable(bus->object, "state", "off duty");
  traffic_objects_.set_variable(bus->object, "line", "");
  off_duty_.push_back(bus->object);
  on_duty_.erase(bus);
}

std::optional<std::pair<SignedTick, BusTrip>> Buses::next_trip_at(LineId line, std::uint32_t call,
                                                                  SignedTick from, Tick now) const {
  constexpr SignedTick search_window = 120 * ticks_per_minute;
  std::optional<std::pair<SignedTick, BusTrip>> next;
  const auto consider = [&](const BusTrip& trip, SignedTick expected) {
    if (expected >= from && (!next || expected < next->first)) next = {expected, trip};
  };
  for (const BusTrip& trip : lines_.trips_due(line, call, from, from + search_window)) {
    if (lines_.due(trip, 0) >= now + lead_in_time || now == 0)
      consider(trip, lines_.due(trip, call));
  }
  // Trips that have started, or are waiting to start, may be running late.
  const auto consider_from = [&](const BusTrip& trip, std::uint32_t next_call) {
    if (trip.line != line || next_call > call) return;
    const SignedTick delay = std::max<SignedTick>(now - lines_.due(trip, next_call), 0);
    consider(trip, lines_.due(trip, call) + delay);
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
  // People who were told to take the bus should not walk most of the way.
  const float walking_weight = query.walking_seconds ? 1 : 3;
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
      std::optional<std::pair<SignedTick, BusTrip>> bus;
      for (std::uint32_t later = call + 1; later < line.calls.size(); ++later) {
        const Vec2 end = lines_[line.calls[later].stop].exit.point;
        const float walking = (access + seconds_between(end, query.to)) * walking_weight;
        if (walking >= least || distance(end, query.to) >= distance(query.from, query.to) ||
            distance(end, query.to) >= distance(start, query.to) ||
            distance(query.from, end) <= distance(query.from, start))
          continue;
        if (!bus) bus = next_trip_at(id, call, there, now);
        if (!bus || is_closed(line, 0, line.calls[later].step)) break;
        const SignedTick arrival =
            bus->first + lines_.due(bus->second, later) - lines_.due(bus->second, call);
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

void Buses::renumber(const LineNames& names) {
  const auto translate = [&](auto& entry) {
    std::tie(entry.trip.line, entry.call) = lines_.find(names[entry.trip.line].at(entry.call));
  };
  std::ranges::for_each(pending_, translate);
  std::erase_if(pending_, [&](const PendingTrip& pending) {
    return !pending.trip.line || pending.call + 1 == lines_[pending.trip.line].calls.size();
  });
  for (Bus& bus : on_duty_) {
    if (bus.vehicle) translate(bus);
  }
}

bool Buses::fits_line(const Bus& bus, const Vehicle& vehicle) const {
  return bus.trip.line &&
         (bus.phase == Bus::Phase::leaving || vehicle.route == lines_[bus.trip.line].ways);
}

void Buses::on_put_back(VehicleId id, bool has_found_room) {
  Bus& bus = *std::ranges::find(on_duty_, id, &Bus::vehicle);
  Vehicle& vehicle = streets_[id];
  if (!has_found_room) {
    bus = {.object = bus.object};
  } else if (bus.has_doors_open()) {
    vehicle.next_stop = {vehicle.legs.front().step, static_cast<float>(vehicle.offset)};
  } else if (bus.phase == Bus::Phase::driving) {
    vehicle.next_stop = {lines_[bus.trip.line].calls[bus.call].step, stop_of(bus).along};
  }
}

void Buses::validate() const {
  const auto is_valid = [&](const BusTrip& trip, std::uint32_t call) {
    return trip.timing < lines_[trip.line].timings.size() && call < lines_[trip.line].calls.size();
  };
  for (const PendingTrip& pending : pending_) {
    THRONG_ASSERT(is_valid(pending.trip, pending.call + 1));
  }
  std::set<ObjectId> objects;
  for (const Bus& bus : on_duty_) {
    THRONG_ASSERT(objects.insert(bus.object).second && bool(bus.vehicle) == bool(bus.trip.line));
    if (!bus.vehicle) continue;
    THRONG_ASSERT(find(bus.vehicle) == &bus);
    THRONG_ASSERT(streets_[bus.vehicle].kind == bus_kind && is_valid(bus.trip, bus.call));
    THRONG_ASSERT(fits_line(bus, streets_[bus.vehicle]));
  }
  for (const VehicleId id : streets_.active()) {
    THRONG_ASSERT(streets_[id].kind != bus_kind || find(id) != nullptr);
  }
  passengers_.validate(objects);
}

}  // namespace throng::traffic
