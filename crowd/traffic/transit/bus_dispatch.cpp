// Puts buses on the road and takes them off it: at a trip's ends, and for a long wait at a stop.

#include "crowd/traffic/driving/path_planning.h"
#include "crowd/traffic/transit/buses.h"

namespace throng::traffic {

void Buses::dispatch(Tick now) {
  const SignedTick horizon = now + lead_in_time + ticks_per_second;
  for (const LineId id : lines_.ids()) {
    const BusLine& line = lines_[id];
    const SignedTick from =
        now > 0 ? now + lead_in_time : -SignedTick{line.max_duration} * ticks_per_second;
    for (const BusTrip& trip : lines_.trips_due(id, 0, &CallTimes::arrival, from, horizon)) {
      std::uint32_t call = 0;
      while (call + 1 < line.calls.size() && lines_.due(trip, call, &CallTimes::departure) < 0) {
        ++call;
      }
      if (call + 1 < line.calls.size()) pending_.push_back({trip, call});
    }
  }
  const auto is_cleared = [&](const Bus& bus) {
    return bus.phase == Bus::Phase::clearing && passengers_.count_in(bus.object) == 0;
  };
  for (std::size_t index = on_duty_.size(); index-- > 0;) {
    if (is_cleared(on_duty_[index])) go_to_stand(on_duty_[index]);
  }
  for (PendingTrip& pending : std::exchange(pending_, {})) {
    if (!try_to_begin(pending, now)) pending_.push_back(pending);
  }
}

std::vector<StopPosition> Buses::starting_points(const BusLine& line, std::uint32_t call,
                                                 float metres, float leeway) const {
  constexpr float stride = 2;
  const float half = bus_type.length / 2;
  const BusLine::Call& next = line.calls[call];
  const std::uint32_t first_step = call == 0 ? 0 : line.calls[call - 1].step;
  // Each has the metres by which it misses the wanted position.
  std::vector<std::pair<float, StopPosition>> found;
  float least = infinity;
  float before_stop = 0;
  for (std::uint32_t step = next.step + 1; step-- > first_step;) {
    const TrackId lane = streets_.network[line.ways[step]].lanes.front();
    const float length = streets_.network[lane].length;
    const float end = step == next.step ? lines_[next.stop].along : length;
    const float last = std::min(end, length - half);
    for (float along = last; along >= std::clamp(last, 0.0F, half); along -= stride) {
      const float miss = before_stop + end - along - metres;
      if (miss > least + leeway) break;
      if (!streets_.is_uncontested(lane, bus_kind, {along, along})) continue;
      found.push_back({std::abs(miss), {step, along}});
      least = std::min(least, std::abs(miss));
    }
    before_stop += end;
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
  std::vector<StopPosition> points;
  for (const auto& [miss, point] : found) {
    if (miss <= least + leeway) points.push_back(point);
  }
  return points;
}

bool Buses::try_to_begin(PendingTrip& pending, Tick now) {
  constexpr SignedTick max_start_delay = 15 * 60 * ticks_per_second;
  constexpr float usual_speed = 6;
  constexpr float leeway = 60;
  const BusTrip& trip = pending.trip;
  const BusLine& line = lines_[trip.line];
  const bool is_at_stand = bool(pending.object);
  if (is_at_stand && now + boarding_time(pending.object, trip, pending.call) <
                         earliest_departure(trip, pending.call))
    return false;
  const auto cancel = [&](const char* why) {
    context_.outbox.events.push_back({"cancelled", "buses", line.name, why});
    if (!is_at_stand) return true;
    passengers_.set_down(pending.object);
    take_off_duty(pending.object);
    return true;
  };
  // At tick 0, a bus starts where the timetable has it. Later ones never appear at a stop.
  const auto find_starts = [&] {
    const SignedTick time_left = std::max(lines_.due(trip, pending.call, &CallTimes::arrival) - now,
                                          now == 0 ? 0 : lead_in_time);
    const float metres = static_cast<float>(time_left) * seconds_per_tick * usual_speed;
    if (!is_at_stand) return starting_points(line, pending.call, metres, leeway);
    // If a queue keeps a bus from its stop, it joins the queue's end.
    const bool is_late = now > earliest_departure(trip, pending.call);
    return starting_points(line, pending.call, 0, is_late ? infinity : leeway);
  };
  std::vector<StopPosition> starts = find_starts();
  while (starts.empty() && !is_at_stand && pending.call + 2 < line.calls.size()) {
    ++pending.call;
    starts = find_starts();
  }
  if (starts.empty()) return cancel("there is no room for a bus to stand before its stops");
  if (is_closed(line, starts.front().step, line.calls[pending.call + 1].step))
    return cancel("a street is closed");
  if (now > lines_.due(trip, pending.call, &CallTimes::departure) + max_start_delay)
    return cancel("the street has been full for 15 min");
  const auto lane_at = [&](StopPosition at) {
    return streets_.network[line.ways[at.step]].lanes.front();
  };
  const auto start = std::ranges::find_if(starts, [&](StopPosition at) {
    return streets_.has_gap(lane_at(at), at.along, bus_kind, 0);
  });
  if (start == starts.end()) return false;
  const Track& track = streets_.network[lane_at(*start)];
  if (!is_clear_of_people(track, start->along, bus_kind, context_.population.people()))
    return false;

  std::erase_if(off_duty_,
                [&](ObjectId bus) { return objects_.find(objects_.name_of(bus)) != bus; });
  ObjectId object = pending.object;
  if (!object && !off_duty_.empty()) {
    object = off_duty_.front();
    off_duty_.erase(off_duty_.begin());
  }
  if (!object)
    object = traffic_objects_.add_vehicle_object(bus_type.object_kind,
                                                 {track.at(start->along).point, track.levels[0]});
  if (!object) return cancel("the run has all the objects that it can have");
  const VehicleId id = streets_.add({.number = pending.vehicle_number,
                                     .kind = bus_kind,
                                     .moved_at = now,
                                     .route = line.ways,
                                     .leaves_at_route_end = true});
  put_on_lane(streets_, id, start->step, lane_at(*start), start->along);
  Bus& bus = on_duty_.emplace_back(Bus{id, object, trip});
  traffic_objects_.set_variable(object, "line", line.name);
  head_for_call(bus, pending.call);
  if (is_at_stand) bus.phase = Bus::Phase::returning;
  return true;
}

SignedTick Buses::boarding_time(ObjectId bus, const BusTrip& trip, std::uint32_t call) const {
  constexpr SignedTick time_to_draw_up = 20 * ticks_per_second;
  constexpr SignedTick time_per_person = 2 * ticks_per_second;
  const std::size_t people =
      passengers_.count_in(bus) + passengers_.count_waiting_for(bus, calls_from(trip, call));
  return time_to_draw_up +
         time_per_person * static_cast<SignedTick>(std::min(people, vehicle_layout::seats.size()));
}

bool Buses::should_make_way(const Bus& bus, Tick now) const {
  constexpr SignedTick min_absence = 20 * ticks_per_second;
  constexpr SignedTick time_per_rider = 3 * ticks_per_second / 2;
  const SignedTick time_left = earliest_departure(bus.trip, bus.call) - now - min_absence;
  if (time_left < 0 ||
      time_left < boarding_time(bus.object, bus.trip, bus.call) +
                      time_per_rider * static_cast<SignedTick>(passengers_.count_in(bus.object)))
    return false;
  const BusLine& line = lines_[bus.trip.line];
  const TrackId lane = streets_[bus.vehicle].legs.front().track;
  const float along = stop_of(bus).along;
  const auto is_kept_off_the_road = [&](const PendingTrip& pending) {
    const BusLine& other = lines_[pending.trip.line];
    return other.ways[other.calls[pending.call].step] == line.ways[call_of(bus).step] &&
           (!pending.object || now + min_absence > earliest_departure(pending.trip, pending.call));
  };
  return (has_follower(bus, true) || std::ranges::any_of(pending_, is_kept_off_the_road) ||
          !streets_.is_uncontested(lane, bus_kind, {along, along})) &&
         !starting_points(line, bus.call, 0, 0).empty();
}

void Buses::go_to_stand(Bus bus) {
  const BusLine& line = lines_[bus.trip.line];
  context_.outbox.events.push_back(
      {"layover", objects_.name_of(bus.object), stop_of(bus).name, line.name});
  std::erase_if(on_duty_, [&](const Bus& any) { return any.vehicle == bus.vehicle; });
  report_stop_call(bus, false);
  if (bus.call + 1 == line.calls.size()) {
    take_off_duty(bus.object);
  } else {
    traffic_objects_.set_variable(bus.object, "state", "off duty");
    pending_.push_back({bus.trip, bus.call, bus.object, streets_[bus.vehicle].number});
  }
  traffic_objects_.set_variable(bus.object, "riders", 0);
  streets_.remove(bus.vehicle);
}

void Buses::take_off_duty(ObjectId bus) {
  traffic_objects_.set_variable(bus, "state", "off duty");
  traffic_objects_.set_variable(bus, "line", "");
  traffic_objects_.set_variable(bus, "stop", "");
  off_duty_.push_back(bus);
}

void Buses::on_vehicle_left(VehicleId vehicle) {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  take_off_duty(bus->object);
  on_duty_.erase(bus);
}

}  // namespace throng::traffic
