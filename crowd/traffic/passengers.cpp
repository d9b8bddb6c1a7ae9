#include "crowd/traffic/passengers.h"

#include "crowd/traffic/saloon.h"

namespace throng::traffic {
namespace {

constexpr float aisle_speed = 1.1F;
constexpr float aisle_spacing = 0.55F;

/// The path from a door to a seat, along the aisle and between the rows.
Line way_to_seat(float door, std::uint32_t seat) {
  const Vec2 end = saloon::seats.at(seat);
  const float row = end.x + saloon::row_pitch / 2;
  return {{door, saloon::to_the_step}, {door, 0}, {row, 0}, {row, end.y}, end};
}

}  // namespace

void Passengers::wait(PartyId party, StopId at, StopId bound_for) {
  waiting_[at].push_back({party, population_.party(party).members.listed(), bound_for});
}

void Passengers::give_up(PersonId person) {
  for (auto& [stop, queue] : waiting_) {
    std::erase_if(queue, [&](Waiting& waiting) {
      return std::erase(waiting.people, person) > 0 && waiting.people.empty();
    });
  }
  for (auto& [bus, riders] : riders_) {
    const auto rider = std::ranges::find(riders, person, &Rider::person);
    if (rider == riders.end()) continue;
    rider->party = {};
    rider->bound_for = {};
    if (rider->stage != Rider::Stage::called) return;
    population_.give_back(person);
    riders.erase(rider);
  }
}

bool Passengers::has(PartyId party) const {
  return is_riding(party) || std::ranges::any_of(waiting_, [&](const auto& entry) {
           return std::ranges::count(entry.second, party, &Waiting::party) > 0;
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
    for (const Waiting& waiting : queue) {
      count += waiting.people.size();
    }
  }
  return count;
}

std::size_t Passengers::count_in(ObjectId bus) const {
  const auto found = riders_.find(bus);
  return found == riders_.end() ? 0 : std::ranges::count_if(found->second, [](const Rider& rider) {
    return rider.stage != Rider::Stage::called;
  });
}

bool Passengers::is_requested(ObjectId bus, StopId stop) const {
  const auto queue = waiting_.find(stop);
  const auto riders = riders_.find(bus);
  const auto wants_out = [&](const Rider& rider) {
    return !rider.bound_for || rider.bound_for == stop;
  };
  return (queue != waiting_.end() && !queue->second.empty()) ||
         (riders != riders_.end() && std::ranges::any_of(riders->second, wants_out));
}

void Passengers::call_out(ObjectId bus, StopId stop, bool is_the_end) {
  Riders& riders = riders_[bus];
  for (Rider& rider : riders) {
    if (rider.bound_for && rider.bound_for != stop && !is_the_end) continue;
    rider.way = way_to_seat(saloon::exit, rider.seat);
    if (rider.stage != Rider::Stage::seated)
      rider.way = {rider.way[0], rider.way[1], {rider.at.x, 0}};
    rider.stage = Rider::Stage::making_for_the_door;
    rider.since = population_.tick();
    population_.set_pose(rider.person, agentlib::Pose::standing);
  }
  std::ranges::stable_sort(riders, {}, [](const Rider& rider) {
    return std::abs(rider.at.x - saloon::exit) + std::abs(rider.at.y) / 2;
  });
}

void Passengers::call_in(ObjectId bus, StopId stop, std::span<const BusLine::Call> onward,
                         std::size_t capacity) {
  const auto queue = waiting_.find(stop);
  if (queue == waiting_.end()) return;
  Riders& riders = riders_[bus];
  const auto is_busy = [&](PersonId id) { return population_.people()[id].is_lent(); };
  std::erase_if(queue->second, [&](const Waiting& waiting) {
    if (riders.size() + waiting.people.size() > std::min(capacity, saloon::seats.size()) ||
        std::ranges::count(onward, waiting.bound_for, &BusLine::Call::stop) == 0 ||
        std::ranges::any_of(waiting.people, is_busy))
      return false;
    std::uint32_t seat = 0;
    for (const PersonId person : waiting.people) {
      while (std::ranges::count(riders, seat, &Rider::seat) > 0) {
        ++seat;
      }
      riders.push_back({person, waiting.party, waiting.bound_for, seat, Rider::Stage::called,
                        population_.tick()});
      population_.stand_by(person);
      population_.lend(person, bus);
      population_.set_step(person, {.spot = lines_[stop].entrance.point, .is_queueing = true});
    }
    return true;
  });
  if (queue->second.empty()) waiting_.erase(queue);
}

bool Passengers::is_exchanging(ObjectId bus) const {
  const auto found = riders_.find(bus);
  return found != riders_.end() && std::ranges::any_of(found->second, [](const Rider& rider) {
           const bool is_inside =
               rider.stage == Rider::Stage::getting_on && rider.at.y < saloon::to_the_step;
           return rider.stage != Rider::Stage::seated && !is_inside;
         });
}

Vec2 Passengers::in_saloon(const Carriage& bus, Vec2 point) const {
  const Vec2 own = bus.footprint.hull.to_own(point);
  return {own.x, atlas_.city().driving_side == city::Side::left ? own.y : -own.y};
}

Vec2 Passengers::in_city(const Carriage& bus, Vec2 point) const {
  return bus.footprint.hull.from_own(
      {point.x, atlas_.city().driving_side == city::Side::left ? point.y : -point.y});
}

// The nearest person boards first, from any side. The longer the door is idle, the farther away a
// person may start boarding, so that a crush at the door cannot hold the bus for ever.
void Passengers::let_one_in(const Carriage& bus, const Stop& stop, Riders& riders) {
  constexpr float at_the_door = 0.7F;
  constexpr float widening_speed = 0.2F;
  const Tick now = population_.tick();
  std::pair<float, Rider*> nearest{infinity, nullptr};
  Tick idle_since = 0;
  for (Rider& rider : riders) {
    idle_since = std::max(idle_since, rider.since);
    if (rider.stage == Rider::Stage::getting_on && rider.at.y > saloon::to_the_step &&
        now < rider.since + ticks_per_second)
      return;
    if (rider.stage != Rider::Stage::called) continue;
    const float apart = distance(population_.departure_of(rider.person).point, stop.entrance.point);
    if (apart < nearest.first) nearest = {apart, &rider};
  }
  if (nearest.first >
      at_the_door + widening_speed * static_cast<float>(seconds_of(now - idle_since)))
    return;
  Rider& rider = *nearest.second;
  rider.stage = Rider::Stage::getting_on;
  rider.since = now;
  rider.at = in_saloon(bus, population_.departure_of(rider.person).point);
  rider.way = way_to_seat(saloon::entrance, rider.seat);
  std::ranges::reverse(rider.way);
  rider.way.push_back({saloon::entrance, build_of(Traveller::bus).width / 2 + 0.35F});
  aboard_.insert(rider.person);
  news_.taken_on.push_back(rider.party);
  population_.set_step(rider.person, {.spot = stop.entrance.point, .is_carried = true});
  news_.events.push_back(
      {"boarded", agentlib::name_of(rider.person), usables_.name_of(bus.object), stop.name});
  const auto own = riders.begin() + (&rider - riders.data());
  const auto first_called =
      std::ranges::find(riders.begin(), own, Rider::Stage::called, &Rider::stage);
  std::rotate(first_called, own, own + 1);
}

void Passengers::find_spot(const Carriage& bus, const Stop& stop, const Riders& riders,
                           Rider& rider) const {
  constexpr std::size_t fewest = 12;
  const std::size_t count = fewest + (population_.tick() - rider.since) / 5;
  for (const Vec2 spot :
       agentlib::lay_out({.spacing = 0.7F}, {{}, stop.exit, stop.heading}, count, 0, atlas_)) {
    const Vec2 own = in_saloon(bus, spot);
    const auto is_bound_there = [&](const Rider& other) {
      return other.stage == Rider::Stage::getting_off &&
             distance(other.way.empty() ? other.at : other.way.front(), own) < aisle_spacing;
    };
    if (own.y < saloon::to_the_step || std::ranges::any_of(riders, is_bound_there) ||
        !population_.has_room({spot, stop.exit.level}))
      continue;
    rider.stage = Rider::Stage::getting_off;
    rider.way = {own, {saloon::exit, build_of(Traveller::bus).width / 2 + 0.3F}};
    return;
  }
}

Vec2 Passengers::walk(std::span<const Rider> before, Rider& rider) {
  if (rider.way.empty()) return {};
  const Vec2 way = rider.way.back() - rider.at;
  const Vec2 step = length(way) > aisle_speed * seconds_per_tick
                        ? unit(way) * aisle_speed * seconds_per_tick
                        : way;
  const auto is_in_the_way = [&](const Rider& other) {
    return other.stage != Rider::Stage::seated && other.stage != Rider::Stage::called &&
           distance(other.at, rider.at + step) <
               std::min(aisle_spacing, distance(other.at, rider.at));
  };
  if (std::ranges::any_of(before, is_in_the_way)) return {};
  rider.at += step;
  if (step == way) rider.way.pop_back();
  return step * ticks_per_second;
}

void Passengers::set_down(const Carriage& bus, const Stop& stop, const Rider& rider) {
  const Position spot{in_city(bus, rider.at), stop.exit.level};
  population_.carry(rider.person, spot, atlas_.height_at(spot));
  population_.give_back(rider.person);
  aboard_.erase(rider.person);
  usables_.count_use(bus.object, rider.person);
  news_.events.push_back(
      {"alighted", agentlib::name_of(rider.person), usables_.name_of(bus.object), stop.name});
}

void Passengers::carry(const Carriage& bus, StopId stop) {
  const auto found = riders_.find(bus.object);
  if (found == riders_.end()) return;
  Riders& riders = found->second;
  std::erase_if(riders, [&](const Rider& rider) {
    const bool is_gone =
        population_.people()[rider.person].presence != agentlib::Presence::outdoors;
    if (is_gone) aboard_.erase(rider.person);
    return is_gone;
  });
  let_one_in(bus, lines_[stop], riders);
  for (auto rider = riders.begin(); rider != riders.end();) {
    if (rider->stage == Rider::Stage::making_for_the_door && rider->way.empty())
      find_spot(bus, lines_[stop], riders, *rider);
    if (rider->stage != Rider::Stage::getting_off || !rider->way.empty()) {
      if (rider->stage != Rider::Stage::called) move(bus, {riders.begin(), rider}, *rider);
      ++rider;
      continue;
    }
    set_down(bus, lines_[stop], *rider);
    if (rider->party && std::ranges::count(riders, rider->party, &Rider::party) == 1)
      news_.set_down.push_back(rider->party);
    rider = riders.erase(rider);
  }
  if (riders.empty()) riders_.erase(found);
}

void Passengers::move(const Carriage& bus, std::span<const Rider> before, Rider& rider) {
  const Vec2 stride = in_city(bus, walk(before, rider)) - bus.footprint.hull.centre;
  if (rider.stage == Rider::Stage::getting_on && rider.way.empty()) {
    rider.stage = Rider::Stage::seated;
    population_.set_pose(rider.person, agentlib::Pose::seated);
  }
  const Vec2 point = in_city(bus, rider.at);
  const float height = bus.footprint.hull.contains(point) ? saloon::floor_height : 0;
  population_.carry(rider.person, {point, bus.level}, bus.footprint.z + height,
                    rider.stage == Rider::Stage::seated ? bus.footprint.hull.axis : unit(stride),
                    stride);
}

void Passengers::restore(ArchiveReader& archive) {
  auto state = std::tie(waiting_, riders_);
  archive.read(state);
  for (const auto& [bus, riders] : riders_) {
    for (const Rider& rider : riders) {
      if (rider.stage != Rider::Stage::called) aboard_.insert(rider.person);
    }
  }
}

}  // namespace throng::traffic
