#include "crowd/traffic/roamers.h"

namespace throng::traffic {
namespace {

/// In seconds. Drivers reroute if the jams on their route add up to more than this.
constexpr float bearable_delay = 30;
constexpr std::array roaming_kinds{Traveller::bicycle, Traveller::car};

}  // namespace

bool is_clear_of_people(const Track& lane, float along, Traveller kind,
                        const agentlib::People& people) {
  const Knot knot = lane.at(along);

  const Oblong hull = Oblong{knot.point, knot.heading, build_of(kind).half()}.grown(0.6F);
  return std::ranges::none_of(
      people.within({knot.point, length(hull.half)}, knot.z),
      [&](const agentlib::Sighting& other) { return hull.contains(other.body.position); });
}

CarriagewayId Roamers::Roads::draw(Random& random) const {
  const auto drawn = std::ranges::lower_bound(metres, random.uniform(0, metres.back()));
  return ways[drawn - metres.begin()];
}

Roamers::Roamers(Streets& streets, const city::RoadSearch& search, const agentlib::People& people,
                 Seed seed)
    : streets_(streets), search_(search), people_(people), seed_(seed) {
  const Network& network = streets.network;
  delays_.resize(network.ways().count);
  prospects_.resize(network.ways().count);
  for (const Traveller kind : roaming_kinds) {
    Roads& roads = roads_[index_of(kind)];
    const auto leads_any = [&](const Carriageway& way, std::vector<TrackId> Track::* direction) {
      return std::ranges::any_of(way.lanes, [&](TrackId lane) {
        return std::ranges::any_of(network[lane].*direction, [&](TrackId next) {
          return has(network[next].travellers, kind);
        });
      });
    };
    for (const CarriagewayId id : network.ways()) {
      const Carriageway& way = network[id];
      if (!has(way.travellers, kind)) continue;
      const float metres = network[way.lanes.front()].length;
      roads.ways.push_back(id);
      roads.metres.push_back(metres + (roads.metres.empty() ? 0 : roads.metres.back()));
      constexpr float worth_driving = 100;
      if (!leads_any(way, &Track::backward) &&
          (leads_any(way, &Track::onward) || metres > worth_driving))
        roads.entries.push_back(id);
    }
  }
}

bool Roamers::try_to_add(Traveller kind, CarriagewayId way, bool is_entering, Random& random,
                         Tick now) {
  const std::vector<TrackId>& lanes = streets_.network[way].lanes;
  const TrackId lane = lanes[kind == Traveller::bicycle ? 0 : random.below(lanes.size())];
  const Track& track = streets_.network[lane];
  // A crossing on a connector, or the tail of a vehicle that has turned off, may overlap the lane.
  const float margin = (build_of(kind).length + streets_.network.longest_vehicle()) / 2;
  const float along = is_entering ? std::min(build_of(kind).length / 2, track.length / 2)
                                  : random.uniform(0, track.length);
  if (is_closed(way) || (!is_entering && along < margin) ||
      along > track.length - build_of(kind).length ||
      !streets_.is_uncontested(lane, kind, {along, along}) ||
      !streets_.has_gap(lane, along, kind, 0) || !is_clear_of_people(track, along, kind, people_))
    return false;
  const float haste = std::clamp(random.normal(0.93F, 0.05F), 0.8F, 1.0F);
  extend_route(
      streets_.add({.kind = kind, .haste = haste, .moved_at = now, .route = {way}}, 0, lane, along),
      now);
  return true;
}

std::uint32_t Roamers::scatter(Traveller kind, std::uint32_t count) {
  constexpr std::uint32_t most_misses = 300;
  Random random(seed_, static_cast<std::uint32_t>(kind), 0, "first vehicles");
  std::uint32_t added = 0;
  for (std::uint32_t misses = 0; added < count && misses < most_misses;) {
    const bool is_added = try_to_add(kind, roads_[index_of(kind)].draw(random), false, random, 0);
    added += is_added ? 1 : 0;
    misses = is_added ? 0 : misses + 1;
  }
  return added;
}

void Roamers::bring_in(Tick now) {
  constexpr std::uint32_t most_tries = 20;
  for (const Traveller kind : roaming_kinds) {
    const Roads& roads = roads_[index_of(kind)];
    std::uint32_t& owed = owed_[index_of(kind)];
    Random random(seed_, static_cast<std::uint32_t>(kind), now, "new vehicles");
    for (std::uint32_t tries = std::min(owed, most_tries); tries > 0; --tries) {
      // Some vehicles start from the kerb, so that the count is kept up even with few entry roads.
      const bool is_entering = !roads.entries.empty() && random.below(20) > 0;
      const CarriagewayId way =
          is_entering ? roads.entries[random.below(roads.entries.size())] : roads.draw(random);
      // Few vehicles start on a road that leads into a jam.
      if (prospects_[way] * random.uniform(0.1F, 1) > bearable_delay / 3) continue;
      if (try_to_add(kind, way, is_entering, random, now)) --owed;
    }
  }
}

std::vector<CarriagewayId> Roamers::way_on(const Vehicle& vehicle, CarriagewayId from, Tick now) {
  constexpr float farthest = 1500;
  constexpr int draws = 8;
  // A driver whose trip would take longer picks a nearer destination instead.
  constexpr float longest_trip = 300;
  const Network& network = streets_.network;
  const city::RoadGraphs& roads = search_.roads();
  const LinkId start = network[from].links.back();
  Random random(seed_, vehicle.number, now, "destination");
  LinkId goal;
  const auto is_among_cars = [&](LinkId link) {
    return vehicle.kind == Traveller::bicycle &&
           roads.links[link].rank != city::RoadGraphs::Rank::cycleway;
  };
  const auto is_appealing = [&](LinkId end) {
    return !is_among_cars(end) &&
           distance(roads.line_of(end).to, roads.line_of(start).to) < farthest &&
           prospects_[network.way_of(end)] < bearable_delay;
  };
  for (int draw = 0; draw < draws && !(goal && is_appealing(goal)); ++draw) {
    goal = network[roads_[index_of(vehicle.kind)].draw(random)].links.back();
  }
  // Each driver has random preferences, or all would take the same one of many equal routes.
  const auto seconds_on = [&](LinkId link, float seconds) {
    const CarriagewayId way = network.way_of(link);
    if (link == start) return 0.0F;
    if (!way || !has(network[way].travellers, vehicle.kind) || is_closed(way)) return infinity;

    const float liking = Random(vehicle.number, way.value, 0, "liking").uniform(1, 1.3F);
    // A jam's delay counts threefold, but is capped so that no jam acts as a dead end.
    const float delay =
        link == network[way].links.front() ? std::min(3 * delays_[way], 0.6F * longest_trip) : 0;
    return seconds * liking * (is_among_cars(link) ? 2.0F : 1.0F) + delay;
  };
  search_.grow(
      tree_,
      {vehicle.kind, {{start, 0}}, seconds_on, goal == start ? LinkId() : goal, longest_trip});
  // A single long link can exceed the time limit, so search again without it.
  if (tree_.reached().size() < 2)
    search_.grow(tree_, {vehicle.kind, {{start, 0}}, seconds_on, goal == start ? LinkId() : goal});
  const std::vector<LinkId>& reached = tree_.reached();
  if (reached.size() < 2) return {};
  const auto ways_to = [&](LinkId end) {
    std::vector<CarriagewayId> ways = network.ways_along(tree_.way_to(end));
    ways.erase(ways.begin());
    return ways;
  };
  if (goal != start && reached.back() == goal) return ways_to(goal);
  std::pair<float, std::vector<CarriagewayId>> best{infinity, {}};
  for (int draw = 0; draw < draws; ++draw) {
    std::vector<CarriagewayId> ways = ways_to(reached[1 + random.below(reached.size() - 1)]);
    const float jam = (delay_on(ways) + bearable_delay) / static_cast<float>(ways.size() + draws);
    if (jam < best.first) best = {jam, std::move(ways)};
  }
  return best.second;
}

void Roamers::append(VehicleId id, std::span<const CarriagewayId> onward) {
  Vehicle& vehicle = streets_[id];
  const std::uint32_t passed = vehicle.legs.front().step;
  vehicle.route.erase(vehicle.route.begin(), vehicle.route.begin() + passed);
  for (Leg& leg : vehicle.legs) {
    leg.step -= passed;
  }
  vehicle.route.insert(vehicle.route.end(), onward.begin(), onward.end());
  if (onward.empty()) streets_.end_route(id);
  streets_.plan_ahead(id);
}

void Roamers::extend_route(VehicleId id, Tick now) {
  append(id, way_on(streets_[id], streets_[id].route.back(), now));
}

void Roamers::survey_queues(Tick now) {
  constexpr float memory = 0.96F;
  constexpr float usual_speed = 5;
  // The wait at one red light does not count as a jam.
  constexpr float usual_wait = 25;
  for (float& delay : delays_) {
    delay = delay < 0.1F ? 0 : delay * memory;
  }
  for (const VehicleId id : streets_.on_the_road()) {
    const Vehicle& vehicle = streets_[id];
    const Leg& leg = vehicle.legs.front();
    const float lost = static_cast<float>(seconds_of(now - vehicle.entered_at) -
                                          (vehicle.at - leg.start) / usual_speed);
    float& delay = delays_[vehicle.route[leg.step]];
    if (vehicle.hindrance != Hindrance::stop) delay = std::max(delay, lost - usual_wait);
  }
  const Network& network = streets_.network;
  for (const CarriagewayId way : network.ways()) {
    constexpr float foresight = 0.95F;
    float least = infinity;
    for (const TrackId connector : network[network[way].lanes.front()].onward) {
      if (network[connector].travellers != just(Traveller::bus) &&
          (has(network[connector].travellers, Traveller::car) ||
           !has(network[way].travellers, Traveller::car)))
        least = std::min(least, prospects_[network[connector].way]);
    }
    prospects_[way] = delays_[way] + (least < infinity && least > 0.1F ? foresight * least : 0);
  }
}

float Roamers::delay_on(std::span<const CarriagewayId> ways) const {
  float seconds = ways.empty() ? 0 : prospects_[ways.back()] - delays_[ways.back()];
  for (const CarriagewayId way : ways) {
    seconds += delays_[way];
  }
  return seconds;
}

void Roamers::avoid_jams(VehicleId id, Tick now) {
  constexpr Tick patience = 45 * ticks_per_second;
  const Vehicle& vehicle = streets_[id];
  const std::size_t bound = streets_.last_bound_leg(vehicle);
  const std::uint32_t step = vehicle.legs[bound].step;

  const float planned = delay_on(std::span(vehicle.route).subspan(step + 1));
  const bool is_fed_up = vehicle.starved(now) > patience;
  if (planned < bearable_delay && !is_fed_up) return;
  const std::vector<CarriagewayId> onward = way_on(vehicle, vehicle.route[step], now);
  if (onward.empty() || (delay_on(onward) >= planned && !is_fed_up)) return;
  streets_.cut_route(id, bound);
  append(id, onward);
}

void Roamers::mind_closures(const city::Overlay& overlay, Tick now) {
  std::set<CarriagewayId> closed;
  for (const CarriagewayId way : streets_.network.ways()) {
    if (std::ranges::any_of(streets_.network[way].links,
                            [&](LinkId link) { return is_barred(search_.roads(), link, overlay); }))
      closed.insert(way);
  }
  if (std::exchange(closed_, closed) == closed) return;
  for (const VehicleId id : streets_.on_the_road()) {
    const Vehicle& vehicle = streets_[id];
    const std::size_t bound = streets_.last_bound_leg(vehicle);
    if (vehicle.kind == Traveller::bus ||
        std::none_of(vehicle.route.begin() + vehicle.legs[bound].step + 1, vehicle.route.end(),
                     [&](CarriagewayId way) { return is_closed(way); }))
      continue;
    streets_.cut_route(id, bound);
    extend_route(id, now);
  }
}

}  // namespace throng::traffic
