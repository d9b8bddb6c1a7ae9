#include "city/routing/road_router.h"

#include <fmt/core.h>

namespace throng::city {
namespace {

/// Returns the nearest node that `is_wanted` accepts, and its distance from the point.
std::pair<std::uint32_t, float> nearest_node(const RoadGraphs& roads, Traveller traveller,
                                             Vec2 point, auto&& is_wanted) {
  std::pair<std::uint32_t, float> best{0, infinity};
  for (const RoadGraphs::Link& link : roads.links) {
    for (const std::uint32_t node : {link.from, link.to}) {
      const float apart = distance_squared(roads.nodes[node].point, point);
      if (apart < best.second && has(link.travellers, traveller) && is_wanted(node))
        best = {node, apart};
    }
  }
  return {best.first, std::sqrt(best.second)};
}

RoadRoute route_along(std::span<const LinkId> way, Position start, const RoadGraphs& roads) {
  RoadRoute result;
  std::vector<Waypoint>& waypoints = result.answer.route.waypoints;
  // A route has two waypoints even if its length is zero.
  waypoints.assign(way.empty() ? 2 : 1, {start.point, start.level});
  for (const LinkId id : way) {
    const RoadGraphs::Link& link = roads.links[id];
    waypoints.push_back({roads.nodes[link.to].point, roads.nodes[link.to].level});
    const std::string& street = roads.street_names[link.street];
    if (result.streets.empty() || result.streets.back() != street) result.streets.push_back(street);
  }
  return result;
}

}  // namespace

RoadRoute RoadRouter::route(Traveller traveller, Position from, std::span<const Vec2> ends,
                            float tolerance) const {
  const RoadGraphs& roads = atlas_.city().roads;
  RoadRoute none{{{}, fmt::format("there is no way there by {}", name_of(traveller))}, {}};
  const auto [start, off_the_road] = nearest_node(roads, traveller, from.point, [&](auto node) {
    return roads.nodes[node].level == from.level;
  });
  if (off_the_road == infinity) return none;

  RoadSearch::Wish wish{.traveller = traveller};
  for (const LinkId link : search_.links_from(start)) {
    if (has(roads.links[link].travellers, traveller)) wish.starts.emplace_back(link, 0);
  }
  // A vehicle that starts inside a closure may leave it.
  wish.seconds_on = [&, here = roads.nodes[start]](LinkId link, float seconds) {
    return is_barred(roads, link, atlas_.overlay(), here) ? infinity : seconds;
  };
  RoadTree tree;
  search_.grow(tree, wish);
  using Arrival = std::pair<float, LinkId>;
  std::vector<Arrival> arrivals(roads.nodes.size(), {infinity, {}});
  arrivals[start].first = 0;
  for (const LinkId link : tree.reached()) {
    Arrival& arrival = arrivals[roads.links[link].to];
    arrival = std::min(arrival, {tree.seconds_to(link), link});
  }

  Arrival best{infinity, {}};
  for (const Vec2 end : ends) {
    const auto [node, apart] = nearest_node(
        roads, traveller, end, [&](auto other) { return arrivals[other].first < infinity; });
    const float least = nearest_node(roads, traveller, end, [](auto) { return true; }).second;
    if (apart <= least + tolerance) best = std::min(best, arrivals[node]);
  }
  if (best.first == infinity) return none;
  return route_along(tree.way_to(best.second), roads.nodes[start], roads);
}

}  // namespace throng::city
