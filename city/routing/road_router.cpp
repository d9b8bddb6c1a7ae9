#include "city/routing/road_router.h"

#include <fmt/core.h>

namespace throng::city {
namespace {

/// Returns the nearest node that `is_wanted` accepts, and its distance from the point.
std::pair<std::uint32_t, float> nearest_node(const RoadGraphs& roads, TravelMode travel_mode,
                                             Vec2 point, auto&& is_wanted) {
  std::pair<std::uint32_t, float> best{0, infinity};
  for (const RoadGraphs::Link& link : roads.links) {
    for (const std::uint32_t node : {link.from, link.to}) {
      const float separation = distance_squared(roads.nodes[node].point, point);
      if (separation < best.second && has_mode(link.travel_modes, travel_mode) && is_wanted(node))
        best = {node, separation};
    }
  }
  return {best.first, std::sqrt(best.second)};
}

}  // namespace

void RoadRouter::set_time(Tick tick) {
  if (tick >= rules_since_ && tick < rules_.next_change()) return;
  rules_since_ = tick;
  rules_ = RoadRules(search_.roads(), calendar_, tick);
}

RoadRoute RoadRouter::route(TravelMode travel_mode, Position from, std::span<const Vec2> ends,
                            float tolerance) const {
  const RoadGraphs& roads = atlas_.city().roads;
  RoadRoute none{{{}, fmt::format("there is no way there by {}", name_of(travel_mode))}, {}};
  const auto [start, distance_to_road] =
      nearest_node(roads, travel_mode, from.point,
                   [&](auto node) { return roads.nodes[node].level == from.level; });
  if (distance_to_road == infinity) return none;

  RoadSearch::Query query{.travel_mode = travel_mode, .rules = &rules_};
  for (const LinkId link : search_.links_from(start)) {
    if (has_mode(roads.links[link].travel_modes, travel_mode)) query.starts.emplace_back(link, 0);
  }
  // A vehicle that starts inside a closure may leave it.
  const auto is_shut = [&](const auto& entry) {
    return rules_.access(entry.first, travel_mode) == RoadAccess::no;
  };
  if (!std::ranges::all_of(query.starts, is_shut)) std::erase_if(query.starts, is_shut);
  query.link_seconds = [&, here = roads.nodes[start]](LinkId link, float seconds) {
    return is_link_blocked(roads, link, atlas_.overlay(), here) ? infinity : seconds;
  };
  RoadTree tree;
  search_.run(tree, query);
  using Arrival = std::pair<float, LinkId>;
  std::vector<Arrival> arrivals(roads.nodes.size(), {infinity, {}});
  arrivals[start].first = 0;
  for (const LinkId link : tree.reached()) {
    Arrival& arrival = arrivals[roads.links[link].to];
    arrival = std::min(arrival, {tree.seconds_to(link), link});
  }

  Arrival best{infinity, {}};
  for (const Vec2 end : ends) {
    const auto [node, separation] = nearest_node(
        roads, travel_mode, end, [&](auto other) { return arrivals[other].first < infinity; });
    const float min_distance =
        nearest_node(roads, travel_mode, end, [](auto) { return true; }).second;
    if (separation <= min_distance + tolerance) best = std::min(best, arrivals[node]);
  }
  if (best.first == infinity) return none;

  const std::vector<LinkId> path = tree.path_to(best.second);
  RoadRoute result;
  std::vector<Waypoint>& waypoints = result.answer.route.waypoints;
  // A route has two waypoints even if its length is zero.
  waypoints.assign(path.empty() ? 2 : 1, {roads.nodes[start].point, roads.nodes[start].level});
  for (const LinkId id : path) {
    const RoadGraphs::Link& link = roads.links[id];
    waypoints.push_back({roads.nodes[link.to].point, roads.nodes[link.to].level});
    const std::string& street = roads.street_names[link.street];
    if (result.streets.empty() || result.streets.back() != street) result.streets.push_back(street);
  }
  return result;
}

}  // namespace throng::city
