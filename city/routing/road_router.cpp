#include "city/routing/road_router.h"

#include <fmt/core.h>

#include <queue>

namespace throng::city {
namespace {

using Link = RoadGraphs::Link;

/// Of the nodes that `is_wanted` accepts, the one nearest the point, and how far that is.
std::pair<std::uint32_t, float> nearest_node(const RoadGraphs& roads, std::span<const Link> links,
                                             Vec2 point, auto&& is_wanted) {
  std::pair<std::uint32_t, float> best{0, infinity};
  for (const Link& link : links) {
    for (const std::uint32_t node : {link.from, link.to}) {
      const float apart = distance_squared(roads.nodes[node].point, point);
      if (apart < best.second && is_wanted(node)) best = {node, apart};
    }
  }
  return {best.first, std::sqrt(best.second)};
}

}  // namespace

RoadRouter::RoadRouter(const Atlas& atlas) : atlas_(atlas) {
  const RoadGraphs& roads = atlas.city().roads;
  for (const auto& entry : roads.links) {
    links_by_node_[entry.first] = CellLists<Link>(roads.nodes.size(), [&](auto&& put) {
      for (const Link& link : entry.second) {
        put(link.from, link);
      }
    });
  }
}

bool RoadRouter::is_blocked(const Link& link, Position start) const {
  const Position from = atlas_.city().roads.nodes[link.from];
  const Position to = atlas_.city().roads.nodes[link.to];
  for (const Alteration& alteration : atlas_.overlay().alterations()) {
    for (const Patch& patch : alteration.patches) {
      const bool is_on_it = patch.is_near({from.point, to.point}, link.level, 0.1F);
      if (alteration.kind != Alteration::Kind::tag && is_on_it &&
          !(patch.holds(start) && patch.holds({from.point, link.level})))
        return true;
    }
  }
  return false;
}

RoadRoute RoadRouter::route(Traveller traveller, Position from, std::span<const Vec2> ends,
                            float tolerance) const {
  const RoadGraphs& roads = atlas_.city().roads;
  RoadRoute none{{{}, fmt::format("there is no way there by {}", name_of(traveller))}, {}};
  if (!roads.links.contains(traveller)) return none;
  const std::vector<Link>& links = roads.links.at(traveller);
  const auto [start, off_the_road] = nearest_node(
      roads, links, from.point, [&](auto node) { return roads.nodes[node].level == from.level; });
  if (off_the_road == infinity) return none;

  std::vector<float> seconds(roads.nodes.size(), infinity);
  std::vector<const Link*> arrival(roads.nodes.size());
  using Entry = std::pair<float, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (queue.emplace(seconds[start] = 0, start); !queue.empty();) {
    const auto [time, node] = queue.top();
    queue.pop();
    if (time > seconds[node]) continue;
    for (const Link& link : links_by_node_.at(traveller)[node]) {
      const float later =
          time + distance(roads.nodes[node].point, roads.nodes[link.to].point) / link.speed;
      if (later >= seconds[link.to] || is_blocked(link, roads.nodes[start])) continue;
      arrival[link.to] = &link;
      queue.emplace(seconds[link.to] = later, link.to);
    }
  }

  std::optional<std::uint32_t> goal;
  for (const Vec2 end : ends) {
    const auto [node, apart] =
        nearest_node(roads, links, end, [&](auto other) { return seconds[other] < infinity; });
    const float least = nearest_node(roads, links, end, [](auto) { return true; }).second;
    if (apart <= least + tolerance && (!goal || seconds[node] < seconds[*goal])) goal = node;
  }
  if (!goal) return none;

  RoadRoute result;
  std::vector<Waypoint>& waypoints = result.answer.route.waypoints;
  for (const Link* link = arrival[*goal]; link != nullptr; link = arrival[link->from]) {
    waypoints.push_back({roads.nodes[link->to].point, roads.nodes[link->to].level});
    const std::string& street = roads.street_names[link->street];
    if (result.streets.empty() || result.streets.back() != street) result.streets.push_back(street);
  }
  // A route has two waypoints even if it goes nowhere.
  waypoints.insert(waypoints.end(), waypoints.empty() ? 2 : 1,
                   {roads.nodes[start].point, roads.nodes[start].level});
  std::reverse(waypoints.begin(), waypoints.end());
  std::reverse(result.streets.begin(), result.streets.end());
  return result;
}

}  // namespace throng::city
