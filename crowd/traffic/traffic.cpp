#include "crowd/traffic/traffic.h"

#include "crowd/traffic/claims.h"
#include "crowd/traffic/driver.h"
#include "crowd/traffic/lane_changes.h"

namespace throng::traffic {
namespace {

/// Cars and bicycles keep off driveways and footways.
RoadUse use_of(const Demand& demand, const city::RoadGraphs& roads, const RoutedLines& routed) {
  using Rank = city::RoadGraphs::Rank;
  const Travellers cyclists = demand.bicycles > 0 ? just(Traveller::bicycle) : 0;
  const Travellers roamers = cyclists | (demand.cars > 0 ? just(Traveller::car) : 0);
  RoadUse use;
  for (const city::RoadGraphs::Link& link : roads.links) {
    use.links.add(link.travellers & (link.rank == Rank::access     ? 0
                                     : link.rank == Rank::cycleway ? cyclists
                                                                   : roamers));
  }
  for (const RoutedLine& line : routed.lines) {
    for (std::size_t index = 0; index < line.links.size(); ++index) {
      use.links[line.links[index]] |= just(Traveller::bus);
      if (index > 0) use.bus_turns.emplace(line.links[index - 1], line.links[index]);
    }
    for (const RoutedLine::Call& call : line.calls) {
      use.bus_stops.insert(line.links[call.link]);
    }
  }
  return use;
}

}  // namespace

Traffic::Traffic(const Demand& demand, const city::Atlas& atlas, agentlib::Population& population,
                 agentlib::Usables& usables)
    : atlas_(atlas),
      population_(population),
      usables_(usables),
      cars_(demand.cars),
      bicycles_(demand.bicycles),
      search_(atlas.city().roads),
      routed_(demand.has_buses ? route_lines(atlas.city(), search_, demand.timetable)
                               : RoutedLines()),
      streets_(atlas, search_, use_of(demand, atlas.city().roads, routed_)),
      lines_(std::exchange(routed_, {}), streets_, atlas, demand.start),
      roamers_(streets_, search_, population.people(), demand.seed) {
  population.keep_clear_of([this](Vec2 point, float z) {
    return !streets_.on_the_road().empty() && streets_.is_in_traffic(point, z);
  });
}

void Traffic::populate() {
  for (const auto& [kind, count] :
       {std::pair{Traveller::car, cars_}, {Traveller::bicycle, bicycles_}}) {
    if (count == 0) continue;
    const std::string_view name = city::name_of(kind);
    if (!roamers_.has_roads_for(kind))
      throw InputError("--{0}s: this city has no street for {0}s", name);
    if (const std::uint32_t room = roamers_.scatter(kind, count); room < count)
      throw InputError("--{}s: this city's streets have room for about {}, not {}", name, room,
                       count);
  }
  for (const auto& [line, why] : lines_.omissions()) {
    news_.events.push_back({"unrouted", "buses", line, why});
  }
}

void Traffic::advance() {
  const Tick now = population_.tick();
  take_changes(now);
  if (now % ticks_per_second == 0) {
    roamers_.bring_in(now);
    buses_.dispatch(now);
    counters_.count(streets_, usables_);
  }
  if (now % (5 * ticks_per_second) == 0) roamers_.survey_queues(now);
  const std::vector<VehicleId>& all = streets_.on_the_road();
  if (population_.count(agentlib::Presence::outdoors) > 0 && !all.empty()) {
    sightlines_.look(
        population_.people(), [this](PersonId id) { return passengers_.is_aboard(id); }, now);
  } else {
    sightlines_.look_away();
  }
  seniority_.survey(now);
  speeds_.resize(all.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    look_ahead(all[index], now);
    speeds_[index] = choose_speed(all[index], sightlines_.way_clear_for(index), now);
  }
  for (std::size_t index = 0; index < all.size(); ++index) {
    move(all[index], speeds_[index], now);
  }
  buses_.serve(now);
  population_.set_hazards(sightlines_.hazards(now));
  remove_those_who_have_left();
}

void Traffic::take_changes(Tick now) {
  bool has_new_crossings = false;
  for (const auto& [light, signal] : std::exchange(population_.encounters().signals, {})) {
    has_new_crossings = streets_.crossings.take_signal(light, signal, now) || has_new_crossings;
  }
  if (has_new_crossings) streets_.mark_crossings_afresh();
  if (std::exchange(changes_noticed_, population_.changes_noticed()) !=
      population_.changes_noticed())
    roamers_.mind_closures(atlas_.overlay(), now);
}

void Traffic::look_ahead(VehicleId id, Tick now) {
  constexpr Tick between_looks = 5;
  constexpr Tick between_second_thoughts = 15 * ticks_per_second;
  const Vehicle& vehicle = streets_[id];
  if ((now + vehicle.number) % between_looks != 0) return;
  if (vehicle.kind != Traveller::bus && (now + vehicle.number) % between_second_thoughts == 0)
    roamers_.avoid_jams(id, now);
  if (Streets::needs_more_route(vehicle)) roamers_.extend_route(id, now);
  streets_.plan_ahead(id);
  mind_lanes(streets_, id, now);
}

float Traffic::wanted_speed(const Vehicle& vehicle) const {
  const float top = vehicle.kind == Traveller::bicycle ? 18 / 3.6F
                    : vehicle.kind == Traveller::bus   ? 80 / 3.6F
                                                       : infinity;
  const float horizon = vehicle.stopping_distance() + 3;
  float squared = square(top * vehicle.haste);
  for (const Leg& leg : vehicle.legs) {
    const float start = vehicle.metres_to(leg.start);
    if (start > horizon) break;
    for (const auto& [from, to, speed] : streets_.network[leg.track].limits) {
      if (start + to >= 0)
        squared = std::min(squared, square(speed * vehicle.haste) +
                                        2 * vehicle.build().comfortable_braking *
                                            std::max(start + from - vehicle.speed / 4, 0.0F));
    }
  }
  return std::sqrt(squared);
}

float Traffic::choose_speed(VehicleId id, float way_clear, Tick now) {
  constexpr float least_gap = 0.7F;
  constexpr float short_of_people = 0.5F;
  constexpr float standstill = 0.02F;
  Vehicle& vehicle = streets_[id];
  const Neighbour leader = streets_.leader_of(id);
  const RedLight red = streets_.crossings.red_light_for(vehicle, now);
  const Mileage halt = streets_.mileage_of(vehicle, vehicle.halt);
  const Mileage planned = std::min(halt, vehicle.changes_by);
  const Mileage crossing = streets_.crossings.yield_to_people(
      vehicle, std::min({red.line, planned, vehicle.cleared}), now);
  const Hindrance at_the_passage = mind_passage(
      streets_, id,
      {seniority_, leader, red, std::min(planned, crossing), atlas_.city().driving_side, now});
  const Mileage line = std::min({red.line, planned, crossing, vehicle.cleared});

  Outlook outlook{vehicle.speed,
                  wanted_speed(vehicle),
                  vehicle.metres_to(line),
                  {},
                  {way_clear, 0, short_of_people}};
  // People give vehicles a turn whatever other vehicles do, so vehicles may follow one that waits
  // for people at a junction's exit. Otherwise each green phase would let only one vehicle turn
  // across a busy crossing.
  const bool is_on_its_way_out = vehicle.at > vehicle.claimed.entry && crossing < vehicle.cleared;
  vehicle.assured = is_on_its_way_out ? std::min({red.line, planned, vehicle.cleared}) : line;
  if (const Vehicle* ahead = leader.vehicle) {
    outlook.vehicle = {vehicle.metres_to(leader.at()) - touching(vehicle.kind, ahead->kind),
                       ahead->speed, vehicle.build().standing_gap};
    if (const Mileage reached = ahead->assured + leader.shift; reached < leader.leaves_at)
      vehicle.assured =
          std::min(vehicle.assured, std::max({vehicle.at, vehicle.claimed.exit,
                                              reached - spacing(vehicle.kind, ahead->kind)}));
  }
  vehicle.open_road =
      std::max(std::min(outlook.to_line, outlook.vehicle.gap - outlook.vehicle.standing_gap), 0.0F);
  const auto hindrance = [&] {
    if (at_the_passage == Hindrance::no_room || at_the_passage == Hindrance::priority)
      return at_the_passage;
    if (way_clear < vehicle.open_road) return Hindrance::people;
    if (vehicle.open_road < outlook.to_line - 0.5F) return Hindrance::queue;
    if (line == halt) return Hindrance::stop;
    if (line == vehicle.changes_by) return Hindrance::lane;
    if (line == crossing) return Hindrance::crossing;
    return line == red.line ? Hindrance::signal : at_the_passage;
  };
  vehicle.hindrance = hindrance();

  // Whatever the driver model does, the vehicle stops short of any obstacle.
  const float room = std::min({outlook.to_line, outlook.vehicle.gap - least_gap, way_clear});
  const float speed =
      std::min(vehicle.speed + acceleration_of(vehicle.build(), outlook) * seconds_per_tick,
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
  const Vec2 point = streets_.footprint_at(vehicle, vehicle.at).hull.centre;
  const city::Origin& origin = atlas_.city().origin;
  news_.events.push_back({"stuck", name_of(id),
                          fmt::format("{:.1f}, {:.1f}", origin.x + point.x, origin.y + point.y),
                          std::string(explain(vehicle.hindrance))});
}

void Traffic::remove_those_who_have_left() {
  const std::vector<VehicleId>& all = streets_.on_the_road();
  for (std::size_t index = all.size(); index-- > 0;) {
    const Vehicle& vehicle = streets_[all[index]];
    if (!vehicle.is_on_last_route || vehicle.at <= vehicle.legs.back().end) continue;
    vehicle.kind == Traveller::bus ? buses_.note_departure(all[index])
                                   : roamers_.note_departure(vehicle.kind);
    streets_.remove(all[index]);
  }
}

std::string_view Traffic::explain(Hindrance hindrance) {
  switch (hindrance) {
    case Hindrance::queue: return "is in a queue";
    case Hindrance::signal: return "waits at a light";
    case Hindrance::crossing: return "waits at a crossing";
    case Hindrance::people: return "has people in its way";
    case Hindrance::priority: return "gives way";
    case Hindrance::no_room: return "has no room beyond the junction";
    case Hindrance::lane: return "waits to change lanes";
    case Hindrance::stop: return "is at a stop";
    case Hindrance::none: break;
  }
  return "";
}

std::string Traffic::name_of(VehicleId id) const {
  if (const Buses::Bus* bus = buses_.find(id)) return usables_.name_of(bus->object);
  return fmt::format("{} {}", city::name_of(streets_[id].kind), streets_[id].number);
}

void Traffic::save(ArchiveWriter& archive) const {
  archive.begin_part("traffic");
  streets_.save(archive);
  archive.write(std::tie(roamers_, buses_, counters_));
  passengers_.save(archive);
}

void Traffic::restore(ArchiveReader& archive) {
  streets_.restore(archive);
  auto state = std::tie(roamers_, buses_, counters_);
  archive.read(state);
  passengers_.restore(archive);
}

}  // namespace throng::traffic
