#include "crowd/traffic/transit/buses.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {

bool Buses::is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const {
  return random_trips_.is_closed(std::span(line.ways).first(to_step + 1), from_step,
                                 TravelMode::bus);
}

void Buses::head_for_call(Bus& bus, std::uint32_t call) {
  bus.call = call;
  bus.phase = Bus::Phase::driving;
  streets_[bus.vehicle].next_stop = {call_of(bus).step, stop_of(bus).along};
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
  const city::Timetable::CallRules& rules = call_of(bus).rules;
  if (bus.phase == Bus::Phase::driving && (rules.picks_up || rules.drops_off))
    context_.outbox.events.push_back(
        {"called", objects_.name_of(bus.object), stop_of(bus).name, lines_[bus.trip.line].name});
  bus.stopped_at = now;
  start_alighting(bus);
  report_stop_call(bus, true);
}

void Buses::start_alighting(Bus& bus) {
  bus.phase = Bus::Phase::alighting;
  traffic_objects_.set_variable(bus.object, "state", "alighting");
  if (call_of(bus).rules.drops_off || ends_here(bus))
    passengers_.start_alighting(bus.object, call_of(bus).stop, ends_here(bus));
}

void Buses::update_call(Bus& bus, Tick now) {
  constexpr Tick usual_dwell = 10 * ticks_per_second;
  // Waiting for the timetable is not being stuck.
  if (Tick& moved_at = streets_[bus.vehicle].moved_at;
      now < earliest_departure(bus.trip, bus.call) && now > moved_at + usual_dwell)
    moved_at = now - usual_dwell;
  if (bus.phase == Bus::Phase::clearing) return;
  const bool is_busy = passengers_.is_boarding_or_alighting(bus.object);
  if (bus.phase == Bus::Phase::alighting && is_busy) return;
  if (!is_busy && should_make_way(bus, now)) {
    bus.phase = Bus::Phase::clearing;
    traffic_objects_.set_variable(bus.object, "state", "alighting");
    return passengers_.start_break(bus.object);
  }
  if (std::exchange(bus.phase, Bus::Phase::boarding) != Bus::Phase::boarding) {
    traffic_objects_.set_variable(bus.object, "state", "boarding");
    passengers_.end_break(bus.object, call_of(bus).stop);
  }
  update_boarding(bus, now);
}

void Buses::update_boarding(Bus& bus, Tick now) {
  constexpr Tick min_dwell = 5 * ticks_per_second;
  /// A bus that may leave takes nobody new on once it has stood this long.
  constexpr Tick max_boarding = 120 * ticks_per_second;
  const bool is_terminus = ends_here(bus);
  const bool is_early = now < earliest_departure(bus.trip, bus.call);
  const Tick dwell = now - bus.stopped_at;
  if (!is_terminus && (is_early || dwell < max_boarding)) {
    const script::Value capacity = objects_.value_of(bus.object, "capacity");
    passengers_.start_boarding(bus.object, calls_from(bus.trip, bus.call),
                               capacity.number() != nullptr
                                   ? static_cast<std::size_t>(std::max(*capacity.number(), 0.0))
                                   : vehicle_layout::seats.size());
  }
  if (passengers_.is_boarding_or_alighting(bus.object)) return;
  // While the bus has stood, a street ahead may have been closed, or a rider given a new order.
  if (is_terminus ? passengers_.count_in(bus.object) > 0
                  : is_early && call_of(bus).rules.drops_off &&
                        passengers_.wants_to_alight(bus.object, call_of(bus).stop))
    return start_alighting(bus);
  if (dwell < min_dwell || is_early) return;
  report_stop_call(bus, false);
  leave_stop(bus, now);
}

// A late bus stops only on request. Where nobody may get on or off, only an early one stops.
bool Buses::may_skip_stop(const Bus& bus, Tick now) const {
  constexpr float decision_distance = 110;
  constexpr Tick max_delay = 30 * ticks_per_second;
  const Vehicle& vehicle = streets_[bus.vehicle];
  const auto& [picks_up, drops_off, is_timepoint] = call_of(bus).rules;
  const StopId stop = call_of(bus).stop;
  const SignedTick delay = now - lines_.due(bus.trip, bus.call, &CallTimes::departure);
  return (picks_up || drops_off ? delay > max_delay : delay >= 0 || !is_timepoint) &&
         vehicle.metres_to(streets_.offset_of(vehicle, vehicle.next_stop)) < decision_distance &&
         !(picks_up && passengers_.is_anybody_at(stop)) &&
         !(drops_off && passengers_.wants_to_alight(bus.object, stop)) &&
         !(ends_here(bus) && passengers_.count_in(bus.object) > 0);
}

// A driver with time in hand eases off, rather than arrive minutes early.
float Buses::speed_factor_for(const Bus& bus, Tick now) const {
  constexpr float least = 0.6F;
  /// For lights and traffic, as a factor on the driving time and in seconds.
  constexpr float delay_factor = 1.5F;
  constexpr float margin = 30;
  const std::span<const BusLine::Call> leg = calls_from(bus.trip, bus.call - 1);
  const float needed = delay_factor * (leg[1].driving_seconds - leg[0].driving_seconds);
  const SignedTick ticks_left = lines_.due(bus.trip, bus.call, &CallTimes::arrival) - now;
  const float allowed = static_cast<float>(ticks_left) * seconds_per_tick - margin;
  return leg[1].rules.is_timepoint && allowed > std::max(needed, 0.0F)
             ? std::max(needed / allowed, least)
             : 1;
}

bool Buses::has_follower(const Bus& bus, bool must_be_held_up) const {
  constexpr float max_gap = 50;
  const Vehicle& vehicle = streets_[bus.vehicle];
  const PathLeg& leg = vehicle.legs.front();
  return std::ranges::any_of(streets_.expected_on(leg.track), [&](const Streets::Entry& entry) {
    const Vehicle& other = streets_[entry.id];
    const float gap = other.metres_to(entry.start + vehicle.offset - leg.start);
    const bool is_held_up = other.is_stopped() && other.stop_reason != StopReason::bus_stop;
    return entry.id != bus.vehicle && gap > 0 && gap < max_gap && (is_held_up || !must_be_held_up);
  });
}

void Buses::leave_stop(Bus& bus, Tick now) {
  float& speed_factor = streets_[bus.vehicle].speed_factor;
  if (!ends_here(bus)) {
    head_for_call(bus, bus.call + 1);
    speed_factor = speed_factor_for(bus, now);
    return;
  }
  speed_factor = 1;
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
    if (bus.is_bound_for_stop() && vehicle.speed == 0 &&
        vehicle.metres_to(streets_.offset_of(vehicle, vehicle.next_stop)) < stop_tolerance)
      arrive(bus, now);
    const bool is_check_tick = now % check_period == 0;
    if (is_check_tick && bus.phase == Bus::Phase::driving && may_skip_stop(bus, now))
      leave_stop(bus, now);
    if (is_check_tick && vehicle.speed_factor < 1 && has_follower(bus, false))
      streets_[bus.vehicle].speed_factor = 1;
    if (is_check_tick && bus.has_doors_open()) update_call(bus, now);
    const BusPose pose{bus.object, streets_.footprint_at(vehicle, vehicle.offset),
                       streets_.level_of(vehicle),
                       context_.atlas.city().driving_side == city::DrivingSide::left};
    passengers_.carry(pose, call_of(bus).stop);
    if (!is_check_tick) continue;
    traffic_objects_.move_object(bus.object, {pose.footprint.hull.centre, pose.level});
    traffic_objects_.set_variable(bus.object, "riders", passengers_.count_in(bus.object));
  }
}

const Buses::Bus* Buses::find(VehicleId vehicle) const {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  return bus == on_duty_.end() ? nullptr : &*bus;
}

void Buses::renumber(const LineNames& names) {
  const auto translate = [&](auto& entry) {
    std::tie(entry.trip.line, entry.call) = lines_.find(names[entry.trip.line].at(entry.call));
  };
  std::ranges::for_each(pending_, translate);
  for (Bus& bus : on_duty_) {
    if (bus.vehicle) translate(bus);
  }
  std::erase_if(pending_, [&](const PendingTrip& pending) {
    const bool is_over = !pending.trip.line || calls_from(pending.trip, pending.call).size() < 2;
    if (is_over && pending.object) on_duty_.push_back({.object = pending.object});
    return is_over;
  });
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
  } else if (bus.is_bound_for_stop()) {
    vehicle.next_stop = {call_of(bus).step, stop_of(bus).along};
  }
}

void Buses::validate() const {
  const auto is_valid = [&](const BusTrip& trip, std::uint32_t call) {
    return trip.timing < lines_[trip.line].timings.size() && call < lines_[trip.line].calls.size();
  };
  std::set<ObjectId> objects;
  std::set<std::uint32_t> numbers;
  for (const PendingTrip& pending : pending_) {
    THRONG_ASSERT(is_valid(pending.trip, pending.call + 1));
    THRONG_ASSERT(bool(pending.object) == (pending.vehicle_number != 0));
    if (!pending.object) continue;
    THRONG_ASSERT(objects.insert(pending.object).second);
    THRONG_ASSERT(numbers.insert(pending.vehicle_number).second);
  }
  for (const Bus& bus : on_duty_) {
    THRONG_ASSERT(objects.insert(bus.object).second && bool(bus.vehicle) == bool(bus.trip.line));
    if (!bus.vehicle) continue;
    THRONG_ASSERT(find(bus.vehicle) == &bus);
    THRONG_ASSERT(streets_[bus.vehicle].kind == bus_kind && is_valid(bus.trip, bus.call));
    THRONG_ASSERT(fits_line(bus, streets_[bus.vehicle]));
  }
  for (const VehicleId id : streets_.active()) {
    THRONG_ASSERT(streets_[id].kind != bus_kind || find(id) != nullptr);
    THRONG_ASSERT(!numbers.contains(streets_[id].number));
  }
  passengers_.validate(objects);
}

}  // namespace throng::traffic
