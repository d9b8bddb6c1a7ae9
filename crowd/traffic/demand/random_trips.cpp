#include "crowd/traffic/demand/random_trips.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {

/// In seconds. Drivers reroute if the jams on their route add up to more than this.
constexpr float reroute_delay = 30;

bool is_clear_of_people(const Track& lane, float along, VehicleKind kind,
                        const agentlib::AgentDirectory& people) {
  const TrackPoint at = lane.at(along);
  const auto hull =
      OrientedBox{at.point, at.heading, vehicle_type_of(kind).half_size()}.grown(0.6F);
  const auto is_inside = [&](const auto& other) { return hull.contains(other.body.position); };
  return std::ranges::none_of(people.within({at.point, length(hull.half_size)}, at.z), is_inside);
}

CarriagewayId RandomTrips::Roads::draw(Random& random) const {
  const auto drawn =
      std::ranges::lower_bound(cumulative_length, random.uniform(0, cumulative_length.back()));
  return ways[drawn - cumulative_length.begin()];
}

RandomTrips::RandomTrips(Streets& streets, const city::RoadSearch& search,
                         const agentlib::AgentDirectory& people, Seed seed)
    : streets_(streets), search_(search), people_(people), seed_(seed) {
  const LaneNetwork& network = streets.network;
  delays_.resize(network.ways().count);
  expected_delays_.resize(network.ways().count);
  for (const VehicleType& type : city::vehicle_types) {
    Roads& roads = roads_[roads_.add({})];
    const auto leads_any = [&](const Carriageway& way, std::vector<TrackId> Track::* direction) {
      return std::ranges::any_of(way.lanes, [&](TrackId lane) {
        return std::ranges::any_of(network[lane].*direction, [&](TrackId next) {
          return has_mode(network[next].travel_modes, type.travel_mode);
        });
      });
    };
    for (const CarriagewayId id : network.ways()) {
      const Carriageway& way = network[id];
      if (!has_mode(way.travel_modes, type.travel_mode)) continue;
      const float metres = network[way.lanes.front()].length;
      roads.ways.push_back(id);
      roads.cumulative_length.push_back(
          metres + (roads.cumulative_length.empty() ? 0 : roads.cumulative_length.back()));
      constexpr float min_entry_length = 100;
      if (!leads_any(way, &Track::predecessors) &&
          (leads_any(way, &Track::successors) || metres > min_entry_length))
        roads.entries.push_back(id);
    }
  }
}

bool RandomTrips::try_to_add(VehicleKind kind, CarriagewayId way, bool is_entering, Random& random,
                             Tick now) {
  const VehicleType& type = vehicle_type_of(kind);
  const std::vector<TrackId>& lanes = streets_.network[way].lanes;
  const TrackId lane = lanes[type.keeps_to_kerb ? 0 : random.below(lanes.size())];
  const Track& track = streets_.network[lane];
  // A crossing on a connector, or the tail of a vehicle that has turned off, may overlap the lane.
  const float margin = (type.length + streets_.network.longest_vehicle()) / 2;
  const float along =
      is_entering ? std::min(type.length / 2, track.length / 2) : random.uniform(0, track.length);
  if (is_closed({&way, 1}, 0, type.travel_mode) ||
      streets_.is_reserved_against(lane, type.travel_mode) || (!is_entering && along < margin) ||
      along > track.length - type.length || !streets_.is_uncontested(lane, kind, {along, along}) ||
      !streets_.has_gap(lane, along, kind, 0) || !is_clear_of_people(track, along, kind, people_))
    return false;
  const float speed_factor = std::clamp(random.normal(0.93F, 0.05F), 0.8F, 1.0F);
  const VehicleId id =
      streets_.add({.kind = kind, .speed_factor = speed_factor, .moved_at = now, .route = {way}});
  put_on_lane(streets_, id, 0, lane, along);
  extend_route(id, now);
  return true;
}

void RandomTrips::add_initial(TravelMode mode, std::uint32_t count) {
  constexpr std::uint32_t max_misses = 300;
  const auto share_of = [&](const VehicleType& type) {
    return type.travel_mode == mode ? std::uint64_t{type.share} : 0;
  };
  std::uint64_t shares_left = 0;
  for (const VehicleType& type : city::vehicle_types) {
    shares_left += share_of(type);
  }
  std::uint32_t added = 0;
  for (const VehicleKind kind : city::vehicle_kinds) {
    const std::uint64_t share = share_of(vehicle_type_of(kind));
    if (share == 0 || added == count) continue;
    if (roads_[kind].ways.empty())
      throw InputError("--{0}s: this city has no street for {0}s", city::name_of(mode));
    const std::uint64_t wanted = added + (count - added) * share / shares_left;
    shares_left -= share;
    const auto is_shut = [&](CarriagewayId way) { return is_closed({&way, 1}, 0, mode); };
    if (std::ranges::all_of(roads_[kind].ways, is_shut)) {
      // They set off when a street opens.
      replacements_due_[kind] += static_cast<std::uint32_t>(wanted - added);
      added = static_cast<std::uint32_t>(wanted);
    }
    Random random(seed_, kind.value + 1, 0, "first vehicles");
    for (std::uint32_t misses = 0; added < wanted && misses < max_misses;) {
      const bool is_added = try_to_add(kind, roads_[kind].draw(random), false, random, 0);
      added += is_added ? 1 : 0;
      misses = is_added ? 0 : misses + 1;
    }
  }
  if (added < count)
    throw InputError("--{}s: this city's streets have room for about {}, not {}",
                     city::name_of(mode), added, count);
}

void RandomTrips::add_replacements(Tick now) {
  constexpr std::uint32_t max_tries = 20;
  for (auto& [kind, replacements_due] : replacements_due_) {
    const Roads& roads = roads_[kind];
    if (roads.ways.empty()) continue;
    Random random(seed_, kind.value + 1, now, "new vehicles");
    for (std::uint32_t tries = std::min(replacements_due, max_tries); tries > 0; --tries) {
      // Some vehicles start from the kerb, so that the count is kept up even with few entry roads.
      const bool is_entering = !roads.entries.empty() && random.below(20) > 0;
      const CarriagewayId way =
          is_entering ? roads.entries[random.below(roads.entries.size())] : roads.draw(random);
      // Few vehicles start on a road that leads into a jam.
      if (expected_delays_[way] * random.uniform(0.1F, 1) > reroute_delay / 3) continue;
      if (try_to_add(kind, way, is_entering, random, now)) --replacements_due;
    }
  }
}

std::vector<LinkId> RandomTrips::links_along(std::span<const CarriagewayId> ways) const {
  std::vector<LinkId> links;
  for (const CarriagewayId way : ways) {
    std::ranges::copy(streets_.network[way].links, std::back_inserter(links));
  }
  return links;
}

std::vector<CarriagewayId> RandomTrips::route_from(const Vehicle& vehicle, std::size_t step,
                                                   Tick now) {
  constexpr float max_goal_distance = 1500;
  constexpr int draws = 8;
  // A driver whose trip would take longer picks a nearer destination instead.
  constexpr float max_trip_seconds = 300;
  const LaneNetwork& network = streets_.network;
  const city::RoadGraphs& roads = search_.roads();
  const TravelMode mode = vehicle.type().travel_mode;
  const std::vector<LinkId> passed = links_along(std::span(vehicle.route).first(step + 1));
  const LinkId start = passed.back();
  Random random(seed_, vehicle.number, now, "destination");
  LinkId goal;
  const auto is_among_cars = [&](LinkId link) {
    return vehicle.type().prefers_cycleways &&
           roads.links[link].road_class != city::RoadGraphs::RoadClass::cycleway;
  };
  const auto is_good_goal = [&](LinkId end) {
    return !is_among_cars(end) && streets_.rules.access(end, mode) != city::RoadAccess::no &&
           distance(roads.line_of(end).to, roads.line_of(start).to) < max_goal_distance &&
           expected_delays_[network.way_of(end)] < reroute_delay;
  };
  for (int draw = 0; draw < draws && !(goal && is_good_goal(goal)); ++draw) {
    goal = network[roads_[vehicle.kind].draw(random)].links.back();
  }
  // Each driver has random preferences, or all would take the same one of many equal routes.
  const auto seconds_on = [&](LinkId link, float seconds) {
    const CarriagewayId way = network.way_of(link);
    if (link == start) return 0.0F;
    if (!way || !has_mode(network[way].travel_modes, mode) || is_closed(way)) return infinity;
    const float preference = Random(vehicle.number, way.value, 0, "liking").uniform(1, 1.3F);
    // A jam's delay counts threefold, but is capped so that no jam acts as a dead end.
    const bool is_first = link == network[way].links.front();
    const float delay = is_first ? std::min(3 * delays_[way], 0.6F * max_trip_seconds) : 0;
    return seconds * preference * (is_among_cars(link) ? 2.0F : 1.0F) + delay;
  };
  city::RoadSearch::Query query{.travel_mode = mode,
                                .starts = {{start, 0}},
                                .link_seconds = seconds_on,
                                .goal = goal == start ? LinkId() : goal,
                                .max_seconds = max_trip_seconds,
                                .rules = &streets_.rules,
                                .through_seconds = infinity,
                                .passed = std::span(passed).first(passed.size() - 1)};
  search_.run(tree_, query);
  // A single long link can exceed the time limit, so search again without it.
  query.max_seconds = infinity;
  if (tree_.reached().size() < 2) search_.run(tree_, query);
  const std::vector<LinkId>& reached = tree_.reached();
  if (reached.size() < 2) return {};
  const auto ways_to = [&](LinkId end) {
    std::vector<CarriagewayId> ways = network.ways_along(tree_.path_to(end));
    ways.erase(ways.begin());
    return ways;
  };
  if (goal != start && reached.back() == goal) return ways_to(goal);
  std::pair<float, std::vector<CarriagewayId>> best{infinity, {}};
  for (int draw = 0; draw < draws; ++draw) {
    std::vector<CarriagewayId> ways = ways_to(reached[1 + random.below(reached.size() - 1)]);
    const float jam = (delay_on(ways) + reroute_delay) / static_cast<float>(ways.size() + draws);
    if (jam < best.first) best = {jam, std::move(ways)};
  }
  return best.second;
}

void RandomTrips::append(VehicleId id, std::span<const CarriagewayId> onward) {
  Vehicle& vehicle = streets_[id];
  const std::uint32_t passed = vehicle.legs.front().step;
  vehicle.route.erase(vehicle.route.begin(), vehicle.route.begin() + passed);
  for (PathLeg& leg : vehicle.legs) {
    leg.step -= passed;
  }
  vehicle.route.insert(vehicle.route.end(), onward.begin(), onward.end());
  // A driver who set off again from such a street would be through traffic.
  if (onward.empty() ||
      streets_.access_to(onward.back(), vehicle.type().travel_mode) != city::RoadAccess::yes)
    end_route(streets_, id);
  plan_ahead(streets_, id);
}

void RandomTrips::extend_route(VehicleId id, Tick now) {
  append(id, route_from(streets_[id], streets_[id].route.size() - 1, now));
}

void RandomTrips::measure_delays(Tick now) {
  constexpr float decay = 0.96F;
  constexpr float usual_speed = 5;
  // The wait at one red light does not count as a jam.
  constexpr float usual_wait = 25;
  for (float& delay : delays_) {
    delay = delay < 0.1F ? 0 : delay * decay;
  }
  for (const VehicleId id : streets_.active()) {
    const Vehicle& vehicle = streets_[id];
    const PathLeg& leg = vehicle.legs.front();
    const float lost = static_cast<float>(seconds_of(now - vehicle.entered_at) -
                                          (vehicle.offset - leg.start) / usual_speed);
    float& delay = delays_[vehicle.route[leg.step]];
    if (vehicle.stop_reason != StopReason::bus_stop) delay = std::max(delay, lost - usual_wait);
  }
  const LaneNetwork& network = streets_.network;
  for (const CarriagewayId way : network.ways()) {
    constexpr float downstream_weight = 0.95F;
    float least = infinity;
    for (const TrackId connector : network[network[way].lanes.front()].successors) {
      if (network[connector].travel_modes != mask_of(TravelMode::bus) &&
          (has_mode(network[connector].travel_modes, TravelMode::car) ||
           !has_mode(network[way].travel_modes, TravelMode::car)))
        least = std::min(least, expected_delays_[network[connector].way]);
    }
    expected_delays_[way] =
        delays_[way] + (least < infinity && least > 0.1F ? downstream_weight * least : 0);
  }
}

float RandomTrips::delay_on(std::span<const CarriagewayId> ways) const {
  float seconds = ways.empty() ? 0 : expected_delays_[ways.back()] - delays_[ways.back()];
  for (const CarriagewayId way : ways) {
    seconds += delays_[way];
  }
  return seconds;
}

void RandomTrips::avoid_jams(VehicleId id, Tick now) {
  constexpr Tick max_wait_without_room = 45 * ticks_per_second;
  const Vehicle& vehicle = streets_[id];
  const std::uint32_t step = vehicle.legs[last_committed_leg(streets_, vehicle)].step;
  const float planned = delay_on(std::span(vehicle.route).subspan(step + 1));
  const bool has_waited_too_long = vehicle.time_without_room(now) > max_wait_without_room;
  const bool has_nearly_arrived =
      vehicle.leaves_at_route_end &&
      streets_.access_to(vehicle.route[step], vehicle.type().travel_mode) != city::RoadAccess::yes;
  if ((planned < reroute_delay && !has_waited_too_long) || has_nearly_arrived) return;
  const std::vector<CarriagewayId> onward = route_from(vehicle, step, now);
  if (onward.empty() || (delay_on(onward) >= planned && !has_waited_too_long)) return;
  cut_route(streets_, id);
  append(id, onward);
}

void RandomTrips::apply_closures(const city::Overlay& overlay, Tick now) {
  const auto is_blocked = [&](LinkId id) { return is_link_blocked(search_.roads(), id, overlay); };
  std::set<CarriagewayId> closed;
  for (const CarriagewayId way : streets_.network.ways()) {
    if (std::ranges::any_of(streets_.network[way].links, is_blocked)) closed.insert(way);
  }
  if (std::exchange(closed_, closed) != closed) avoid_closures(now);
}

bool RandomTrips::is_closed(std::span<const CarriagewayId> route, std::size_t first_step,
                            TravelMode mode) const {
  const bool depends_on_time = streets_.rules.has_closures_for(mode);
  for (std::size_t step = first_step; step < route.size(); ++step) {
    if (is_closed(route[step])) return true;
    if (!depends_on_time) continue;
    if (streets_.access_to(route[step], mode) == city::RoadAccess::no) return true;
    const LinkId entry = streets_.network[route[step]].links.front();
    if (step == 0 || !search_.has_timed_turn_onto(entry)) continue;
    std::vector<LinkId> path = links_along(route.first(step));
    path.push_back(entry);
    if (!search_.may_turn(mode, path, streets_.rules)) return true;
  }
  return false;
}

void RandomTrips::avoid_closures(Tick now) {
  for (const VehicleId id : streets_.active()) {
    const Vehicle& vehicle = streets_[id];
    const std::uint32_t step = vehicle.legs[last_committed_leg(streets_, vehicle)].step;
    if (vehicle.type().follows_timetable ||
        !is_closed(vehicle.route, step + 1, vehicle.type().travel_mode))
      continue;
    cut_route(streets_, id);
    extend_route(id, now);
  }
}

void RandomTrips::renumber(const NetworkNames& names) {
  const LaneNetwork& network = streets_.network;
  const auto closed = std::exchange(closed_, {});
  const auto delays = std::exchange(delays_, {});
  const auto expected_delays = std::exchange(expected_delays_, {});
  delays_.resize(network.ways().count);
  expected_delays_.resize(network.ways().count);
  for (const CarriagewayId stored : names.ways.ids()) {
    const CarriagewayId way = names.find(stored, network);
    if (!way) continue;
    delays_[way] = delays[stored];
    expected_delays_[way] = expected_delays[stored];
    if (closed.contains(stored)) closed_.insert(way);
  }
}

}  // namespace throng::traffic
