#include "crowd/traffic/buses.h"

#include "crowd/traffic/saloon.h"

namespace throng::traffic {
namespace {

constexpr Moment a_minute = 60 * ticks_per_second;
/// A bus enters the road this long before its first call.
constexpr Moment lead_in = 25 * ticks_per_second;

}  // namespace

void Buses::add_duties(Tick now) {
  for (const LineId id : lines_.ids()) {
    const Moment horizon = now + lead_in + ticks_per_second;
    if (now > 0) {
      for (const Trip& trip : lines_.trips_due(id, 0, now + lead_in, horizon)) {
        pending_.push_back({trip, 0});
      }
      continue;
    }
    const std::size_t last = lines_[id].calls.size() - 1;
    for (const Trip& trip : lines_.trips_due(
             id, last - 1, 0, horizon + Moment{lines_[id].longest} * ticks_per_second)) {
      std::uint32_t call = 0;
      while (lines_.due(trip, call) < 0) {
        ++call;
      }
      if (lines_.due(trip, 0) < horizon) pending_.push_back({trip, call});
    }
  }
}

void Buses::dispatch(Tick now) {
  add_duties(now);
  for (Duty& duty : std::exchange(pending_, {})) {
    if (!try_to_begin(duty, now)) pending_.push_back(duty);
  }
}

bool Buses::is_closed(const BusLine& line, std::uint32_t from_step, std::uint32_t to_step) const {
  return std::any_of(line.ways.begin() + from_step, line.ways.begin() + to_step + 1,
                     [&](CarriagewayId way) { return roamers_.is_closed(way); });
}

std::optional<Halt> Buses::starting_point(const BusLine& line, std::uint32_t call) const {
  constexpr float stride = 2;
  const float half = build_of(Traveller::bus).length / 2;
  const BusLine::Call& first = line.calls[call];
  for (std::uint32_t step = call == 0 ? 0 : line.calls[call - 1].step; step <= first.step; ++step) {
    const TrackId lane = streets_.network[line.ways[step]].lanes.front();
    const float length = streets_.network[lane].length;
    const float end =
        std::min(length - half, step == first.step ? lines_[first.stop].along : length);
    for (float along = std::min(half, end); along >= 0 && along <= end; along += stride) {
      if (streets_.is_uncontested(lane, Traveller::bus, {along, along})) return Halt{step, along};
    }
  }
  return std::nullopt;
}

bool Buses::try_to_begin(Duty& duty, Tick now) {
  constexpr Moment latest = 15 * a_minute;
  const BusLine& line = lines_[duty.trip.line];
  const auto cancel = [&](const char* why) {
    news_.events.push_back({"cancelled", "buses", line.name, why});
    return true;
  };
  std::optional<Halt> start = starting_point(line, duty.call);
  while (!start && duty.call + 2 < line.calls.size()) {
    start = starting_point(line, ++duty.call);
  }
  if (!start) return cancel("there is no room for a bus to stand before its stops");
  if (is_closed(line, start->step, line.calls[duty.call + 1].step))
    return cancel("a street is closed");
  if (now > lines_.due(duty.trip, duty.call) + latest)
    return cancel("the street has been full for 15 min");
  const TrackId lane = streets_.network[line.ways[start->step]].lanes.front();
  if (!streets_.has_gap(lane, start->along, Traveller::bus, 0) ||
      !is_clear_of_people(streets_.network[lane], start->along, Traveller::bus, people_))
    return false;
  const Track& track = streets_.network[lane];
  if (!have_a_spare({track.at(start->along).point, track.levels[0]}))
    return cancel("the run has all the objects that it can have");
  put_on_duty(duty, *start, now);
  return true;
}

bool Buses::have_a_spare(Position at) {
  std::erase_if(off_duty_,
                [&](ObjectId object) { return usables_.find(usables_.name_of(object)) != object; });
  if (!off_duty_.empty()) return true;
  const ObjectId object = usables_.commission("bus", at);
  if (object) off_duty_.push_back(object);
  return bool(object);
}

void Buses::put_on_duty(const Duty& duty, const Halt& start, Tick now) {
  const BusLine& line = lines_[duty.trip.line];
  const TrackId lane = streets_.network[line.ways[start.step]].lanes.front();
  Bus& bus = on_duty_.emplace_back(Bus{
      streets_.add(
          {.kind = Traveller::bus, .moved_at = now, .route = line.ways, .is_on_last_route = true},
          start.step, lane, start.along),
      off_duty_.front(), duty.trip});
  off_duty_.erase(off_duty_.begin());
  usables_.set_variable(bus.object, "line", line.name);
  make_for(bus, duty.call);
}

void Buses::make_for(Bus& bus, std::uint32_t call) {
  bus.call = call;
  bus.phase = Bus::Phase::driving;
  streets_[bus.vehicle].halt = {lines_[bus.trip.line].calls[call].step, stop_of(bus).along};
  usables_.set_variable(bus.object, "state", "driving");
  usables_.set_variable(bus.object, "stop", stop_of(bus).name);
}

bool Buses::ends_here(const Bus& bus) const {
  const BusLine& line = lines_[bus.trip.line];
  return bus.call + 1 == line.calls.size() ||
         is_closed(line, line.calls[bus.call].step + 1, line.calls[bus.call + 1].step);
}

void Buses::note_calling(const Bus& bus, bool has_begun) {
  const Stop& stop = stop_of(bus);
  const auto is_there_too = [&](const Bus& other) {
    return &other != &bus && other.has_doors_open() && stop_of(other).name == stop.name;
  };
  if (has_begun || std::ranges::none_of(on_duty_, is_there_too))
    news_.callings.push_back({stop.name, stop.waiting.point, has_begun});
}

void Buses::arrive(Bus& bus, Tick now) {
  const BusLine& line = lines_[bus.trip.line];
  bus.phase = Bus::Phase::letting_out;
  bus.stopped_at = now;
  usables_.set_variable(bus.object, "state", "alighting");
  news_.events.push_back({"called", usables_.name_of(bus.object), stop_of(bus).name, line.name});
  note_calling(bus, true);
  passengers_.call_out(bus.object, line.calls[bus.call].stop, ends_here(bus));
}

void Buses::let_in(Bus& bus, Tick now) {
  constexpr Tick shortest_stop = 5 * ticks_per_second;
  /// An early bus waits at most `max_wait`. A bus takes nobody new on after `max_boarding`.
  constexpr Tick longest_wait = 45 * ticks_per_second;
  constexpr Tick last_call = 120 * ticks_per_second;
  const BusLine& line = lines_[bus.trip.line];
  const bool is_the_end = ends_here(bus);
  const Tick stood = now - bus.stopped_at;
  if (!is_the_end && stood < last_call) {
    const script::Value capacity = usables_.value_of(bus.object, "capacity");
    passengers_.call_in(
        bus.object, line.calls[bus.call].stop, std::span(line.calls).subspan(bus.call + 1),
        capacity.number() != nullptr ? static_cast<std::size_t>(std::max(*capacity.number(), 0.0))
                                     : saloon::seats.size());
  }
  const bool is_early = !is_the_end && now < lines_.due(bus.trip, bus.call) && stood < longest_wait;
  if (stood < shortest_stop || is_early || passengers_.is_exchanging(bus.object)) return;
  // A street ahead may have been closed during boarding.
  if (is_the_end && passengers_.count_in(bus.object) > 0) {
    bus.phase = Bus::Phase::letting_out;
    return passengers_.call_out(bus.object, line.calls[bus.call].stop, true);
  }
  note_calling(bus, false);
  go_on(bus);
}

// A late bus stops only on request.
bool Buses::may_pass_by(const Bus& bus, Tick now) const {
  constexpr float in_sight = 110;
  const Vehicle& vehicle = streets_[bus.vehicle];
  const BusLine& line = lines_[bus.trip.line];
  return now > lines_.due(bus.trip, bus.call) + a_minute / 2 &&
         vehicle.metres_to(streets_.mileage_of(vehicle, vehicle.halt)) < in_sight &&
         !passengers_.is_requested(bus.object, line.calls[bus.call].stop) &&
         !(ends_here(bus) && passengers_.count_in(bus.object) > 0);
}

void Buses::go_on(Bus& bus) {
  if (!ends_here(bus)) return make_for(bus, bus.call + 1);
  const BusLine& line = lines_[bus.trip.line];
  bus.phase = Bus::Phase::leaving;
  streets_[bus.vehicle].halt = {};
  usables_.set_variable(bus.object, "state", "driving");
  usables_.set_variable(bus.object, "stop", "");
  if (!is_closed(line, line.calls[bus.call].step, static_cast<std::uint32_t>(line.ways.size() - 1)))
    return;
  streets_.cut_route(bus.vehicle, streets_.last_bound_leg(streets_[bus.vehicle]));
  streets_.end_route(bus.vehicle);
}

void Buses::serve(Tick now) {
  constexpr float near_enough = 0.7F;
  constexpr Tick between_looks = 5;
  for (Bus& bus : on_duty_) {
    const Vehicle& vehicle = streets_[bus.vehicle];
    if (bus.phase == Bus::Phase::driving && vehicle.speed == 0 &&
        vehicle.metres_to(streets_.mileage_of(vehicle, vehicle.halt)) < near_enough)
      arrive(bus, now);
    const bool looks = now % between_looks == 0;
    if (looks && bus.phase == Bus::Phase::driving && may_pass_by(bus, now)) go_on(bus);
    if (looks && bus.phase == Bus::Phase::letting_out && !passengers_.is_exchanging(bus.object)) {
      bus.phase = Bus::Phase::letting_in;
      usables_.set_variable(bus.object, "state", "boarding");
    }
    if (looks && bus.phase == Bus::Phase::letting_in) let_in(bus, now);
    const Carriage carriage{bus.object, streets_.footprint_at(vehicle, vehicle.at),
                            streets_.level_of(vehicle)};
    passengers_.carry(carriage, lines_[bus.trip.line].calls[bus.call].stop);
    if (!looks) continue;
    usables_.drive(bus.object, {carriage.footprint.hull.centre, carriage.level});
    usables_.set_variable(bus.object, "riders", passengers_.count_in(bus.object));
  }
}

const Buses::Bus* Buses::find(VehicleId vehicle) const {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  return bus == on_duty_.end() ? nullptr : &*bus;
}

void Buses::note_departure(VehicleId vehicle) {
  const auto bus = std::ranges::find(on_duty_, vehicle, &Bus::vehicle);
  usables_.set_variable(bus->object, "state", "off duty");
  usables_.set_variable(bus->object, "line", "");
  off_duty_.push_back(bus->object);
  on_duty_.erase(bus);
}

std::optional<std::pair<Moment, Trip>> Buses::next_at(LineId line, std::uint32_t call, Moment from,
                                                      Tick now) const {
  constexpr Moment longest_wait = 120 * a_minute;
  std::optional<std::pair<Moment, Trip>> next;
  const auto consider = [&](const Trip& trip, Moment expected) {
    if (expected >= from && (!next || expected < next->first)) next = {expected, trip};
  };
  for (const Trip& trip : lines_.trips_due(line, call, from, from + longest_wait)) {
    if (lines_.due(trip, 0) >= now + lead_in || now == 0) consider(trip, lines_.due(trip, call));
  }
  // Trips that have started, or are waiting to start, may be running late.
  const auto consider_from = [&](const Trip& trip, std::uint32_t next_call) {
    if (trip.line == line && next_call <= call)
      consider(trip,
               lines_.due(trip, call) + std::max<Moment>(now - lines_.due(trip, next_call), 0));
  };
  for (const Bus& bus : on_duty_) {
    consider_from(bus.trip, bus.call);
  }
  for (const Duty& duty : pending_) {
    consider_from(duty.trip, duty.call);
  }
  return next;
}

std::optional<Ride> Buses::best_ride(const Journey& journey, Tick now) const {
  // The ratio of walking distance to straight-line distance.
  constexpr float winding = 1.3F;
  constexpr float bother_seconds = 45;
  constexpr float farthest_stop = 2000;
  // A bus arrives equally early from any stop, but is easier to miss on the way to a far one.
  constexpr float risk = 0.1F;
  // People who were told to take the bus should not walk most of the way.
  const float walking_weight = journey.walking_seconds ? 1 : 3;
  const auto seconds_between = [&](Vec2 a, Vec2 b) {
    return distance(a, b) * winding / journey.pace;
  };
  std::optional<Ride> best;
  float least = journey.walking_seconds.value_or(infinity) - bother_seconds;
  for (const StopId from : lines_.stops()) {
    const Vec2 start = lines_[from].waiting.point;
    const float access = seconds_between(journey.from, start);
    if (access * walking_weight >= least || distance(journey.from, start) > farthest_stop) continue;
    const Moment there = journey.start + static_cast<Moment>(access * ticks_per_second);
    for (const auto& [id, call] : lines_[from].served_by) {
      const BusLine& line = lines_[id];
      std::optional<std::pair<Moment, Trip>> bus;
      for (std::uint32_t later = call + 1; later < line.calls.size(); ++later) {
        const Vec2 end = lines_[line.calls[later].stop].exit.point;
        const float walking = (access + seconds_between(end, journey.to)) * walking_weight;
        if (walking >= least || distance(end, journey.to) >= distance(journey.from, journey.to) ||
            distance(end, journey.to) >= distance(start, journey.to) ||
            distance(journey.from, end) <= distance(journey.from, start))
          continue;
        if (!bus) bus = next_at(id, call, there, now);
        if (!bus || is_closed(line, 0, line.calls[later].step)) break;
        const Moment arrival =
            bus->first + lines_.due(bus->second, later) - lines_.due(bus->second, call);
        const float seconds =
            walking + access * risk + static_cast<float>(arrival - there) / ticks_per_second;
        if (seconds >= least) continue;
        least = seconds;
        best = {from, line.calls[later].stop, static_cast<Tick>(bus->first)};
      }
    }
  }
  return best;
}

}  // namespace throng::traffic
