#include "crowd/traffic/transit/passengers.h"

#include "agentlib/shards/agent_directory.h"

namespace throng::traffic {
namespace {

using agentlib::Carry;
using agentlib::SetStep;

constexpr float aisle_speed = 1.1F;
constexpr float aisle_spacing = 0.55F;

/// The path from a door to a seat, along the aisle and between the rows.
Line path_to_seat(float door, std::uint32_t seat) {
  const Vec2 end = vehicle_layout::seats.at(seat);
  const float row = end.x + vehicle_layout::row_pitch / 2;
  return {{door, vehicle_layout::door_step_y}, {door, 0}, {row, 0}, {row, end.y}, end};
}

}  // namespace

void Passengers::wait(PartyId party, StopId at, StopId destination) {
  waiting_[at].push_back({party, population_.party(party).members.to_vector(), destination});
}

void Passengers::cancel_ride(PersonId person) {
  for (auto& [stop, queue] : waiting_) {
    std::erase_if(queue, [&](WaitingParty& waiting) {
      return std::erase(waiting.people, person) > 0 && waiting.people.empty();
    });
  }
  std::erase_if(waiting_, [](const auto& entry) { return entry.second.empty(); });
  for (auto& [bus, riders] : riders_) {
    const auto rider = std::ranges::find(riders, person, &Rider::person);
    if (rider == riders.end()) continue;
    rider->party = {};
    rider->destination = {};
    rider->is_on_break = false;
    if (rider->is_aboard()) return;
    commands_.add(person, agentlib::EndTask{});
    riders.erase(rider);
  }
}

bool Passengers::has(PartyId party) const {
  return is_riding(party) || std::ranges::any_of(waiting_, [&](const auto& entry) {
           return std::ranges::count(entry.second, party, &WaitingParty::party) > 0;
         });
}

bool Passengers::is_riding(PartyId party) const {
  return std::ranges::any_of(riders_, [&](const auto& entry) {
    return std::ranges::count(entry.second, party, &Rider::party) > 0;
  });
}

std::size_t Passengers::count_waiting() const {
  std::size_t count = 0;
  for (const auto& [stop, queue] : waiting_) {
    for (const WaitingParty& waiting : queue) {
      count += waiting.people.size();
    }
  }
  return count;
}

std::size_t Passengers::count_in(ObjectId bus) const {
  const auto found = riders_.find(bus);
  return found == riders_.end() ? 0 : std::ranges::count_if(found->second, &Rider::is_aboard);
}

bool Passengers::is_served_by(std::span<const BusLine::Call> calls, const WaitingParty& waiting) {
  return calls.front().rules.picks_up &&
         std::ranges::any_of(calls.subspan(1), [&](const BusLine::Call& call) {
           return call.stop == waiting.destination && call.rules.drops_off;
         });
}

std::size_t Passengers::count_waiting_for(ObjectId bus,
                                          std::span<const BusLine::Call> calls) const {
  const auto riders = riders_.find(bus);
  std::size_t count = riders == riders_.end() ? 0 : riders->second.size() - count_in(bus);
  const auto queue = waiting_.find(calls.front().stop);
  if (queue == waiting_.end()) return count;
  for (const WaitingParty& waiting : queue->second) {
    if (is_served_by(calls, waiting)) count += waiting.people.size();
  }
  return count;
}

bool Passengers::wants_to_alight(ObjectId bus, StopId stop) const {
  const auto riders = riders_.find(bus);
  return riders != riders_.end() && std::ranges::any_of(riders->second, [&](const Rider& rider) {
           return rider.is_aboard() && (!rider.destination || rider.destination == stop);
         });
}

void Passengers::send_to_exit(Riders& riders, auto&& is_leaving) {
  for (Rider& rider : riders) {
    if (!rider.is_aboard() || !is_leaving(rider)) continue;
    rider.path = path_to_seat(vehicle_layout::exit, rider.seat);
    if (rider.state != Rider::State::seated)
      rider.path = {rider.path[0], rider.path[1], {rider.at.x, 0}};
    rider.state = Rider::State::walking_to_door;
    rider.since = population_.tick();
    commands_.add(rider.person, agentlib::SetStepPose{agentlib::Pose::standing});
  }
  std::ranges::stable_sort(riders, {}, [](const Rider& rider) {
    return std::abs(rider.at.x - vehicle_layout::exit) + std::abs(rider.at.y) / 2;
  });
}

void Passengers::start_alighting(ObjectId bus, StopId stop, bool is_terminus) {
  send_to_exit(riders_[bus], [&](const Rider& rider) {
    return !rider.destination || rider.destination == stop || is_terminus;
  });
}

void Passengers::start_break(ObjectId bus) {
  for (Rider& rider : riders_[bus]) {
    rider.is_on_break = bool(rider.destination);
  }
  send_to_exit(riders_[bus], [](const Rider&) { return true; });
}

void Passengers::end_break(ObjectId bus, StopId stop) {
  const auto riders = riders_.find(bus);
  if (riders == riders_.end()) return;
  for (Rider& rider : riders->second) {
    if (rider.state != Rider::State::at_kerb) continue;
    rider.state = Rider::State::called;
    rider.since = population_.tick();
    commands_.add(rider.person,
                  SetStep{{.spot = lines_[stop].entrance.point, .is_queueing = true}});
  }
}

void Passengers::start_boarding(ObjectId bus, std::span<const BusLine::Call> calls,
                                std::size_t capacity) {
  const StopId stop = calls.front().stop;
  const auto queue = waiting_.find(stop);
  if (queue == waiting_.end()) return;
  Riders& riders = riders_[bus];
  const auto is_busy = [&](PersonId id) { return commands_.task_of(id).is_on_task; };
  std::erase_if(queue->second, [&](const WaitingParty& waiting) {
    if (riders.size() + waiting.people.size() > std::min(capacity, vehicle_layout::seats.size()) ||
        !is_served_by(calls, waiting) || std::ranges::any_of(waiting.people, is_busy))
      return false;
    std::uint32_t seat = 0;
    for (const PersonId person : waiting.people) {
      while (std::ranges::count(riders, seat, &Rider::seat) > 0) {
        ++seat;
      }
      riders.push_back({person, waiting.party, waiting.destination, seat, Rider::State::called,
                        population_.tick()});
      context_.walking.release_spot(person);
      commands_.add(person, agentlib::Halt{});
      commands_.add(person, agentlib::BeginTask{bus});
      commands_.add(person, SetStep{{.spot = lines_[stop].entrance.point, .is_queueing = true}});
    }
    return true;
  });
  if (queue->second.empty()) waiting_.erase(queue);
}

bool Passengers::is_boarding_or_alighting(ObjectId bus) const {
  const auto found = riders_.find(bus);
  return found != riders_.end() && std::ranges::any_of(found->second, [](const Rider& rider) {
           const bool is_inside =
               rider.state == Rider::State::boarding && rider.at.y < vehicle_layout::door_step_y;
           return rider.state != Rider::State::seated && rider.state != Rider::State::at_kerb &&
                  !is_inside;
         });
}

// The nearest person boards first, from any side. The longer the door is idle, the farther away a
// person may start boarding, so that a crush at the door cannot hold the bus for ever.
void Passengers::board_next(const BusPose& bus, const Stop& stop, Riders& riders) {
  constexpr float door_reach = 0.7F;
  constexpr float widening_speed = 0.2F;
  const Tick now = population_.tick();
  std::pair<float, Rider*> nearest{infinity, nullptr};
  Tick idle_since = 0;
  for (Rider& rider : riders) {
    idle_since = std::max(idle_since, rider.since);
    if (rider.state == Rider::State::boarding && rider.at.y > vehicle_layout::door_step_y &&
        now < rider.since + ticks_per_second)
      return;
    if (rider.state != Rider::State::called) continue;
    const float apart =
        distance(population_.start_position_of(rider.person).point, stop.entrance.point);
    if (apart < nearest.first) nearest = {apart, &rider};
  }
  const auto idle_seconds = static_cast<float>(seconds_of(now - idle_since));
  if (nearest.first > door_reach + widening_speed * idle_seconds) return;
  Rider& rider = *nearest.second;
  rider.state = Rider::State::boarding;
  rider.since = now;
  rider.at = bus.to_bus_axes(population_.start_position_of(rider.person).point);
  rider.path = path_to_seat(vehicle_layout::entrance, rider.seat);
  std::ranges::reverse(rider.path);
  rider.path.push_back({vehicle_layout::entrance, bus_type.width / 2 + 0.35F});
  aboard_.insert(rider.person);
  commands_.add(rider.person, SetStep{{.spot = stop.entrance.point, .is_carried = true}});
  if (!std::exchange(rider.is_on_break, false)) {
    context_.outbox.boarded.push_back(rider.party);
    context_.outbox.events.push_back({"boarded", agentlib::name_of(rider.person),
                                      context_.objects.name_of(bus.object), stop.name});
  }
  const auto own = riders.begin() + (&rider - riders.data());
  const auto first_called =
      std::ranges::find(riders.begin(), own, Rider::State::called, &Rider::state);
  std::rotate(first_called, own, own + 1);
}

void Passengers::find_alighting_spot(const BusPose& bus, const Stop& stop, const Riders& riders,
                                     Rider& rider) const {
  constexpr std::size_t min_spots = 12;
  constexpr std::size_t max_spots = 2000;
  const std::size_t count = std::min(min_spots + (population_.tick() - rider.since) / 5, max_spots);
  for (const Vec2 spot :
       agentlib::lay_out({.spacing = 0.7F}, {{}, stop.exit, stop.heading}, count, 0, atlas_)) {
    const Vec2 own = bus.to_bus_axes(spot);
    const auto is_heading_there = [&](const Rider& other) {
      return other.state == Rider::State::alighting &&
             distance(other.path.empty() ? other.at : other.path.front(), own) < aisle_spacing;
    };
    if (own.y < vehicle_layout::door_step_y || std::ranges::any_of(riders, is_heading_there) ||
        !population_.has_room({spot, stop.exit.level}))
      continue;
    rider.state = Rider::State::alighting;
    rider.path = {own, {vehicle_layout::exit, bus_type.width / 2 + 0.3F}};
    return;
  }
}

Vec2 Passengers::walk(std::span<const Rider> before, Rider& rider) {
  if (rider.path.empty()) return {};
  const Vec2 to_waypoint = rider.path.back() - rider.at;
  const Vec2 step = length(to_waypoint) > aisle_speed * seconds_per_tick
                        ? unit(to_waypoint) * aisle_speed * seconds_per_tick
                        : to_waypoint;
  const auto is_in_the_way = [&](const Rider& other) {
    return other.state != Rider::State::seated && other.is_aboard() &&
           distance(other.at, rider.at + step) <
               std::min(aisle_spacing, distance(other.at, rider.at));
  };
  if (std::ranges::any_of(before, is_in_the_way)) return {};
  rider.at += step;
  if (step == to_waypoint) rider.path.pop_back();
  return step * ticks_per_second;
}

void Passengers::drop_departed(Riders& riders) {
  std::erase_if(riders, [&](const Rider& rider) {
    const bool is_gone =
        population_.people()[rider.person].presence != agentlib::Presence::outdoors;
    if (is_gone) aboard_.erase(rider.person);
    return is_gone;
  });
}

void Passengers::set_down(ObjectId bus) {
  Riders& riders = riders_[bus];
  drop_departed(riders);
  for (const Rider& rider : riders) {
    const Vec2 point = population_.start_position_of(rider.person).point;
    const auto distance_to = [&](const Stop& any) { return distance(any.waiting.point, point); };
    THRONG_ASSERT(lines_.stops().size() > 0);
    const Stop& stop = *std::ranges::min_element(lines_.stops(), {}, distance_to);
    const std::vector<Vec2> spots =
        agentlib::lay_out({}, {{}, stop.waiting, stop.heading}, rider.seat + 1, 0, atlas_);
    const Position spot{rider.seat < spots.size() ? spots[rider.seat] : stop.waiting.point,
                        stop.waiting.level};
    if (aboard_.erase(rider.person) > 0)
      commands_.add(rider.person, Carry{spot, atlas_.height_at(spot)});
    commands_.add(rider.person, agentlib::EndTask{});
    if (rider.party && std::ranges::count(context_.outbox.alighted, rider.party) == 0)
      context_.outbox.alighted.push_back(rider.party);
  }
  riders_.erase(bus);
}

void Passengers::carry(const BusPose& bus, StopId stop_id) {
  const Stop& stop = lines_[stop_id];
  const auto found = riders_.find(bus.object);
  if (found == riders_.end()) return;
  Riders& riders = found->second;
  drop_departed(riders);
  board_next(bus, stop, riders);
  for (auto rider = riders.begin(); rider != riders.end();) {
    if (rider->state == Rider::State::walking_to_door && rider->path.empty())
      find_alighting_spot(bus, stop, riders, *rider);
    if (rider->state != Rider::State::alighting || !rider->path.empty()) {
      if (rider->is_aboard()) move(bus, {riders.begin(), rider}, *rider);
      ++rider;
      continue;
    }
    const Position spot{bus.to_city_axes(rider->at), stop.exit.level};
    commands_.add(rider->person, Carry{spot, atlas_.height_at(spot)});
    aboard_.erase(rider->person);
    if (rider->is_on_break) {
      commands_.add(rider->person, SetStep{{.spot = spot.point, .is_queueing = true}});
      (rider++)->state = Rider::State::at_kerb;
      continue;
    }
    commands_.add(rider->person, agentlib::EndTask{});
    context_.traffic_objects.record_use(bus.object, rider->person);
    context_.outbox.events.push_back({"alighted", agentlib::name_of(rider->person),
                                      context_.objects.name_of(bus.object), stop.name});
    if (rider->party && std::ranges::count(riders, rider->party, &Rider::party) == 1)
      context_.outbox.alighted.push_back(rider->party);
    rider = riders.erase(rider);
  }
  if (riders.empty()) riders_.erase(found);
}

void Passengers::move(const BusPose& bus, std::span<const Rider> before, Rider& rider) {
  const Vec2 stride = bus.to_city_axes(walk(before, rider)) - bus.footprint.hull.centre;
  if (rider.state == Rider::State::boarding && rider.path.empty()) {
    rider.state = Rider::State::seated;
    commands_.add(rider.person, agentlib::SetStepPose{agentlib::Pose::seated});
  }
  const Vec2 point = bus.to_city_axes(rider.at);
  const float height = bus.footprint.hull.contains(point) ? vehicle_layout::floor_height : 0;
  const Vec2 facing = rider.state == Rider::State::seated ? bus.footprint.hull.axis : unit(stride);
  commands_.add(rider.person, Carry{{point, bus.level}, bus.footprint.z + height, facing, stride});
}

void Passengers::index_riders() {
  for (const auto& [bus, riders] : riders_) {
    for (const Rider& rider : riders) {
      if (rider.is_aboard()) aboard_.insert(rider.person);
    }
  }
}

void Passengers::validate(const std::set<ObjectId>& buses) const {
  for (const auto& [stop, queue] : waiting_) {
    for (const WaitingParty& waiting : queue) {
      THRONG_ASSERT(lines_.stops().contains(stop) && lines_.stops().contains(waiting.destination));
    }
  }
  std::set<PersonId> aboard;
  for (const auto& [bus, riders] : riders_) {
    THRONG_ASSERT(buses.contains(bus));
    std::set<std::uint32_t> seats;
    for (const Rider& rider : riders) {
      THRONG_ASSERT(rider.seat < vehicle_layout::seats.size() && seats.insert(rider.seat).second);
      THRONG_ASSERT(rider.since <= population_.tick());
      THRONG_ASSERT(!rider.destination || lines_.stops().contains(rider.destination));
      if (rider.is_aboard()) aboard.insert(rider.person);
    }
  }
  THRONG_ASSERT(aboard == aboard_);
}

}  // namespace throng::traffic
