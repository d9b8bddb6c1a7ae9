#include "crowd/traffic/traffic.h"

#include "crowd/traffic/driving/driver.h"
#include "crowd/traffic/driving/path_planning.h"
#include "crowd/traffic/driving/reservations.h"
#include "crowd/traffic/driving/stored_vehicles.h"

namespace throng::traffic {
namespace {

constexpr Section traffic_section{"traffic"};
constexpr Section streets_section{"streets"};
constexpr Section crossings_section{"crossings"};
constexpr Section passengers_section{"passengers"};
// These two matter only where a checkpoint meets another lane network than it was made with.
constexpr Section network_section{.name = "lane network", .is_hashed = false};
constexpr Section positions_section{.name = "vehicle positions", .is_hashed = false};

/// Cars and bicycles keep off driveways and footways.
RoadUse road_use_of(const Demand& demand, const city::RoadGraphs& roads,
                    const RoutedLines& routed) {
  using RoadClass = city::RoadGraphs::RoadClass;
  const TravelModes cyclists = demand.bicycles > 0 ? mask_of(TravelMode::bicycle) : 0;
  const TravelModes random_trip_modes = cyclists | (demand.cars > 0 ? mask_of(TravelMode::car) : 0);
  RoadUse use;
  for (const city::RoadGraphs::Link& link : roads.links) {
    use.links.add(link.travel_modes &
                  (link.road_class == RoadClass::access     ? 0
                   : link.road_class == RoadClass::cycleway ? cyclists
                                                            : random_trip_modes));
  }
  for (const RoutedLine& line : routed.lines) {
    for (std::size_t index = 0; index < line.links.size(); ++index) {
      use.links[line.links[index]] |= mask_of(TravelMode::bus);
      if (index > 0) use.bus_turns.emplace(line.links[index - 1], line.links[index]);
    }
    for (const RoutedLine::Call& call : line.calls) {
      use.bus_stops.insert(line.links[call.link]);
    }
  }
  return use;
}

float desired_speed_of(const Vehicle& vehicle, const Streets& streets) {
  const float horizon = vehicle.stopping_distance() + 3;
  float squared = square(vehicle.type().top_speed * vehicle.speed_factor);
  const auto obey = [&](float limit, float metres_ahead) {
    squared = std::min(squared, square(limit * vehicle.speed_factor) +
                                    2 * vehicle.type().comfortable_braking *
                                        std::max(metres_ahead - vehicle.speed / 4, 0.0F));
  };
  for (const PathLeg& leg : vehicle.legs) {
    const float start = vehicle.metres_to(leg.start);
    if (start > horizon) break;
    const Track& track = streets.network[leg.track];
    for (const auto& [from, to, speed] : track.speed_limits) {
      if (start + to >= 0) obey(speed, start + from);
    }
    if (const Carriageway& way = streets.network[track.way]; way.has_speed_rules)
      obey(streets.rules.speed_limit(way.links.front(), vehicle.type().travel_mode), start);
  }
  return std::sqrt(squared);
}

}  // namespace

Traffic::Traffic(const Demand& demand, TrafficContext context)
    : context_(std::move(context)),
      cars_(demand.cars),
      bicycles_(demand.bicycles),
      calendar_(demand.calendar),
      routed_(demand.has_buses
                  ? route_lines(context_.atlas.city(), search_, demand.timetable, calendar_)
                  : RoutedLines()),
      streets_(context_.atlas, search_, road_use_of(demand, search_.roads(), routed_), calendar_),
      lines_(std::exchange(routed_, {}), streets_, context_.atlas, calendar_.start),
      random_trips_(streets_, search_, population_.people(), demand.seed) {
  context_.mailboxes.is_in_traffic = [this](Vec2 point, float z) {
    return !streets_.active().empty() && streets_.is_in_traffic(point, z);
  };
}

void Traffic::populate() {
  random_trips_.add_initial(TravelMode::car, cars_);
  random_trips_.add_initial(TravelMode::bicycle, bicycles_);
  for (const auto& [line, why] : lines_.omissions()) {
    context_.outbox.events.push_back({"unrouted", "buses", line, why});
  }
}

void Traffic::advance() {
  const Tick now = population_.tick();
  apply_city_changes(now);
  if (now % ticks_per_second == 0) {
    random_trips_.add_replacements(now);
    buses_.dispatch(now);
    counters_.update(streets_, context_.objects, context_.traffic_objects);
  }
  if (now % (5 * ticks_per_second) == 0) random_trips_.measure_delays(now);
  const std::vector<VehicleId>& all = streets_.active();
  pedestrian_sensing_.update(population_, [&](PersonId id) { return passengers_.is_aboard(id); });
  wait_priority_.update(now);
  speeds_.resize(all.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    update_plan(all[index], now);
    speeds_[index] = choose_speed(all[index], pedestrian_sensing_.clear_distance_for(index), now);
  }
  for (std::size_t index = 0; index < all.size(); ++index) {
    move(all[index], speeds_[index], now);
  }
  buses_.update(now);
  context_.mailboxes.hazards = pedestrian_sensing_.hazards(now);
  remove_finished_vehicles();
}

void Traffic::apply_city_changes(Tick now) {
  bool has_new_crossings = false;
  for (const auto& [light, signal] : std::exchange(context_.mailboxes.encounters.signals, {})) {
    has_new_crossings = streets_.crossings.apply_signal(light, signal, now) || has_new_crossings;
  }
  if (has_new_crossings) {
    for (const VehicleId id : streets_.active()) {
      streets_.drop_legs(id, streets_[id].legs.size());
      find_next_reservation(streets_, streets_[id]);
    }
  }
  if (now >= streets_.rules.next_change()) {
    streets_.rules = city::RoadRules(search_.roads(), calendar_, now);
    random_trips_.avoid_closures(now);
  }
  const std::uint64_t changes = population_.city_change_count();
  if (std::exchange(changes_noticed_, changes) != changes)
    random_trips_.apply_closures(context_.atlas.overlay(), now);
}

void Traffic::update_plan(VehicleId id, Tick now) {
  constexpr Tick check_period = 5;
  constexpr Tick reroute_period = 15 * ticks_per_second;
  const Vehicle& vehicle = streets_[id];
  if ((now + vehicle.number) % check_period != 0) return;
  if (!vehicle.type().follows_timetable && (now + vehicle.number) % reroute_period == 0)
    random_trips_.avoid_jams(id, now);
  if (needs_more_route(vehicle)) random_trips_.extend_route(id, now);
  plan_ahead(streets_, id);
  update_lane_choice(streets_, id, now);
}

float Traffic::choose_speed(VehicleId id, float clear_distance, Tick now) {
  constexpr float min_gap = 0.7F;
  constexpr float gap_to_people = 0.5F;
  constexpr float standstill = 0.02F;
  Vehicle& vehicle = streets_[id];
  const Neighbour leader = streets_.leader_of(id);
  const RedLight red = streets_.crossings.red_light_for(vehicle, now);
  const PathOffset stop_offset = streets_.offset_of(vehicle, vehicle.next_stop);
  const PathOffset planned = std::min(stop_offset, vehicle.lane_change_by);
  const PathOffset crossing = streets_.crossings.yield_to_people(
      vehicle, std::min({red.stop_line, planned, vehicle.cleared_to}), now);
  const city::DrivingSide side = context_.atlas.city().driving_side;
  const Approach approach{wait_priority_, leader, red, std::min(planned, crossing), side, now};
  const StopReason reservation_reason = update_reservation(streets_, id, approach);
  const PathOffset line = std::min({red.stop_line, planned, crossing, vehicle.cleared_to});

  DriverInput input{vehicle.speed, desired_speed_of(vehicle, streets_), vehicle.metres_to(line)};
  input.person = {clear_distance, 0, gap_to_people};
  // People give vehicles a turn whatever other vehicles do, so vehicles may follow one that waits
  // for people at a junction's exit. Otherwise each green phase would let only one vehicle turn
  // across a busy crossing.
  const bool is_leaving_junction =
      vehicle.offset > vehicle.reserved.entry && crossing < vehicle.cleared_to;
  vehicle.guaranteed_to =
      is_leaving_junction ? std::min({red.stop_line, planned, vehicle.cleared_to}) : line;
  if (const Vehicle* ahead = leader.vehicle) {
    input.vehicle = {
        vehicle.metres_to(leader.offset()) - bumper_distance(vehicle.kind, ahead->kind),
        ahead->speed, vehicle.type().standing_gap};
    if (const PathOffset reached = ahead->guaranteed_to + leader.shift; reached < leader.leaves_at)
      vehicle.guaranteed_to = std::min(
          vehicle.guaranteed_to, std::max({vehicle.offset, vehicle.reserved.exit,
                                           reached - queue_spacing(vehicle.kind, ahead->kind)}));
  }
  vehicle.free_distance =
      std::max(std::min(input.to_line, input.vehicle.gap - input.vehicle.standing_gap), 0.0F);
  const auto stop_reason = [&] {
    if (reservation_reason == StopReason::no_room || reservation_reason == StopReason::give_way)
      return reservation_reason;
    if (clear_distance < vehicle.free_distance) return StopReason::people;
    if (vehicle.free_distance < input.to_line - 0.5F) return StopReason::queue;
    if (line == stop_offset) return StopReason::bus_stop;
    if (line == vehicle.lane_change_by) return StopReason::lane_change;
    if (line == crossing) return StopReason::crossing;
    return line == red.stop_line ? StopReason::signal : reservation_reason;
  };
  vehicle.stop_reason = stop_reason();

  // Whatever the driver model does, the vehicle stops short of any obstacle.
  const float room = std::min({input.to_line, input.vehicle.gap - min_gap, clear_distance});
  const float speed =
      std::min(vehicle.speed + acceleration_of(vehicle.type(), input) * seconds_per_tick,
               room * ticks_per_second);
  return speed < standstill ? 0 : speed;
}

void Traffic::move(VehicleId id, float speed, Tick now) {
  constexpr Tick time_until_stuck = 180 * ticks_per_second;
  Vehicle& vehicle = streets_[id];
  vehicle.is_braking = speed == 0 || speed < vehicle.speed - 0.05F;
  vehicle.speed = speed;
  if (speed > 0) {
    vehicle.moved_at = now;
    const std::uint32_t step = vehicle.legs.front().step;
    streets_.advance(id, speed * seconds_per_tick);
    if (vehicle.legs.front().step != step) vehicle.entered_at = now;
    return;
  }
  if (now != vehicle.moved_at + time_until_stuck) return;
  const Vec2 point = streets_.footprint_at(vehicle, vehicle.offset).hull.centre;
  const city::Origin& origin = context_.atlas.city().origin;
  context_.outbox.events.push_back(
      {"stuck", name_of(id), fmt::format("{:.1f}, {:.1f}", origin.x + point.x, origin.y + point.y),
       std::string(explain(vehicle.stop_reason))});
}

void Traffic::remove_finished_vehicles() {
  const std::vector<VehicleId>& all = streets_.active();
  for (std::size_t index = all.size(); index-- > 0;) {
    const Vehicle& vehicle = streets_[all[index]];
    if (!vehicle.leaves_at_route_end || vehicle.offset <= vehicle.legs.back().end) continue;
    vehicle.type().follows_timetable ? buses_.on_vehicle_left(all[index])
                                     : random_trips_.on_vehicle_left(vehicle.kind);
    streets_.remove(all[index]);
  }
}

std::string_view Traffic::explain(StopReason stop_reason) {
  switch (stop_reason) {
    case StopReason::queue: return "is in a queue";
    case StopReason::signal: return "waits at a light";
    case StopReason::crossing: return "waits at a crossing";
    case StopReason::people: return "has people in its way";
    case StopReason::give_way: return "gives way";
    case StopReason::no_room: return "has no room beyond the junction";
    case StopReason::lane_change: return "waits to change lanes";
    case StopReason::bus_stop: return "is at a stop";
    case StopReason::none: break;
  }
  return "";
}

std::string Traffic::name_of(VehicleId id) const {
  if (const Buses::Bus* bus = buses_.find(id)) return context_.objects.name_of(bus->object);
  return fmt::format("{} {}", streets_[id].type().name, streets_[id].number);
}

void Traffic::save(StateWriter& state) const {
  std::map<VehicleId, Vec2> positions;
  for (const VehicleId id : streets_.active()) {
    positions[id] = streets_.footprint_at(streets_[id], streets_[id].offset).hull.centre;
  }
  state.write(network_section, NetworkNames::of(streets_.network));
  state.write(positions_section, positions);
  lines_.save(state);
  state.write(streets_section, streets_);
  state.write(crossings_section, streets_.crossings);
  state.write(traffic_section, *this);
  state.write(passengers_section, passengers_);
}

void Traffic::restore(StateReader& state) {
  const auto names = state.read<NetworkNames>(network_section);
  auto displaced = state.read<std::map<VehicleId, Vec2>>(positions_section);
  state.read(streets_section, streets_);
  state.read(crossings_section, streets_.crossings);
  state.read(traffic_section, *this);
  state.read(passengers_section, passengers_);
  THRONG_ASSERT(
      displaced.size() == streets_.active().size() &&
      std::ranges::all_of(streets_.active(), [&](auto id) { return displaced.contains(id); }));
  streets_.crossings.place_on_tracks();
  // The rules are those of the last tick, so that drivers still react to a change in the next.
  streets_.rules =
      city::RoadRules(search_.roads(), calendar_, std::max<Tick>(population_.tick(), 1) - 1);
  random_trips_.renumber(names);
  buses_.renumber(lines_.restore(state));
  passengers_.index_riders();
  for (const VehicleId id : streets_.active()) {
    std::optional<Vehicle> vehicle = renumbered(streets_[id], names, streets_.network);
    const Buses::Bus* bus = buses_.find(id);
    if (!vehicle || (bus != nullptr && !buses_.fits_line(*bus, *vehicle))) continue;
    streets_.resume(id, std::move(*vehicle));
    displaced.erase(id);
  }
  // The other vehicles come last, so that they keep clear of all that go on unchanged.
  for (const auto& [id, point] : displaced) {
    const Buses::Bus* bus = buses_.find(id);
    const bool has_line = bus != nullptr && bus->trip.line;
    const bool has_found_room =
        put_back(streets_, id, names, point,
                 has_line ? lines_[bus->trip.line].ways : std::vector<CarriagewayId>());
    if (bus != nullptr) buses_.on_put_back(id, has_found_room);
    if (has_found_room) continue;
    if (bus == nullptr) random_trips_.on_vehicle_left(streets_[id].kind);
    streets_.remove(id);
  }
}

void Traffic::validate() const {
  streets_.validate();
  buses_.validate();
}

}  // namespace throng::traffic
