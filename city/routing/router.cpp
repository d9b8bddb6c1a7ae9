#include "city/routing/router.h"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "city/routing/graph_search.h"
#include "city/routing/waypoints.h"

namespace throng::city {

struct Router::Tables {
  explicit Tables(const Atlas& of)
      : atlas(of),
        index(of.city()),
        waypoints(of),
        searches([this] { return GraphSearch(index); }) {}

  RouteAnswer route(Vec2 from, std::span<const PlaceId> goals, std::string_view label);
  std::optional<Route> straight_route(Vec2 from, std::span<const PlaceId> goals) const;
  std::optional<Foothold> foothold_at(Vec2 point, NavmeshQuery& query) const;
  bool is_reachable(std::span<const PlaceId> goals, NetworkId network) const;

  const Atlas& atlas;
  GraphIndex index;
  WaypointMaker waypoints;
  tbb::enumerable_thread_specific<GraphSearch> searches;
};

/// No way beats a straight line to the nearest goal, and in a hall or a square there usually is
/// one.
std::optional<Route> Router::Tables::straight_route(Vec2 from,
                                                    std::span<const PlaceId> goals) const {
  constexpr std::size_t most_goals_tried = 16;
  if (goals.size() > most_goals_tried || !atlas.city().is_walkable(from)) return std::nullopt;
  PlaceId nearest;
  float least = infinity;
  for (const PlaceId id : goals) {
    const Place& place = atlas.city().places[id];
    if (place.accesses.empty() || place.accesses.front().entrance) return std::nullopt;
    const float apart =
        place.shape.contains(from) ? 0 : place.shape.edge_nearest_to(from).distance_to(from);
    if (apart < least) {
      least = apart;
      nearest = id;
    }
  }
  const auto end = waypoints.straight_way_into(atlas.city().places[nearest], from);
  if (!end) return std::nullopt;
  return waypoints.make_route({from, *end}, nearest, {});
}

/// People can stand nearer to a wall than the navmesh reaches, and in nooks that it leaves out.
std::optional<Foothold> Router::Tables::foothold_at(Vec2 point, NavmeshQuery& query) const {
  for (const float radius : {0.5F, 8.0F}) {
    for (const Foothold& foothold : query.footholds_near(point, radius)) {
      if (index.navmesh.network_of(foothold.footing) &&
          atlas.walls().is_clear({point, foothold.point})) {
        return foothold;
      }
    }
  }
  return std::nullopt;
}

bool Router::Tables::is_reachable(std::span<const PlaceId> goals, NetworkId network) const {
  return std::any_of(goals.begin(), goals.end(), [&](PlaceId goal) {
    const std::vector<Access>& accesses = atlas.city().places[goal].accesses;
    return std::any_of(accesses.begin(), accesses.end(),
                       [&](const Access& access) { return access.network == network; });
  });
}

RouteAnswer Router::Tables::route(Vec2 from, std::span<const PlaceId> goals,
                                  std::string_view label) {
  if (auto straight = straight_route(from, goals)) return {std::move(*straight), ""};

  GraphSearch& search = searches.local();
  const auto start = foothold_at(from, search.navmesh_query());
  if (!start) return {{}, "the start is not on walkable ground"};
  auto path = is_reachable(goals, index.navmesh.network_of(start->footing))
                  ? search.find(*start, goals)
                  : std::nullopt;
  if (!path) return {{}, fmt::format("there is no way on foot to \"{}\"", label)};
  path->points.insert(path->points.begin(), from);
  return {waypoints.make_route(std::move(path->points), path->place, path->entrance), ""};
}

Router::Router(const Atlas& atlas) : tables_(std::make_unique<Tables>(atlas)) {}

Router::~Router() = default;

RouteAnswer Router::route(const RouteQuery& query) const {
  const Atlas& atlas = tables_->atlas;
  if (!is_in_range(query.from)) return {{}, "the start is outside the city"};
  if (query.place) {
    if (!atlas.city().places.contains(query.place)) {
      return {{}, fmt::format("there is no place number {}", query.place.value)};
    }
    return tables_->route(query.from, {&query.place, 1}, atlas.city().places[query.place].label());
  }
  const std::span<const PlaceId> goals = atlas.place_names().find(query.goal);
  if (goals.empty()) return {{}, atlas.place_names().explain_absence(query.goal)};
  return tables_->route(query.from, goals, unquoted(query.goal));
}

std::vector<RouteAnswer> Router::route_all(std::span<const RouteQuery> queries) const {
  constexpr std::size_t routes_per_task = 32;
  std::vector<RouteAnswer> answers(queries.size());
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(0, queries.size(), routes_per_task), [&](const Range& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      answers[i] = route(queries[i]);
    }
  });
  return answers;
}

}  // namespace throng::city
