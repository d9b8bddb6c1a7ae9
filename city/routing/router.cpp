#include "city/routing/router.h"

#include <tbb/enumerable_thread_specific.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/threads.h"
#include "city/mesh/builder/navmesh_builder.h"
#include "city/routing/graph_search.h"
#include "city/routing/place_targets.h"
#include "city/routing/waypoint_builder.h"

namespace throng::city {

/// The navmesh, and all that is derived from it. The searches throw InputError if there is no
/// route.
class Router::SearchState {
 public:
  SearchState(const Atlas& atlas, const Profiles& profiles, const Congestion& congestion)
      : atlas_(atlas),
        navmesh_(atlas.city()),
        congestion_(congestion),
        graph_(navmesh_, atlas.shafts()),
        targets_(atlas, navmesh_),
        searches_([this] { return GraphSearch(navmesh_, graph_, congestion_); }) {
    for (const auto& [name, profile] : profiles) {
      profile_graphs_[{name, false}].profile = profile;
      (profile_graphs_[{name, true}].profile = profile)["steps"] = infinity;
    }
  }

  std::size_t tiles_built() const { return tiles_built_; }

  void invalidate(std::span<const TileId> tiles) {
    stale_tiles_.insert(tiles.begin(), tiles.end());
    is_stale_ = true;
  }

  /// Afterwards, every route is the same as from a new router.
  void update() {
    if (!is_stale_) return;
    searches_.clear();
    waypoint_caches_.clear();
    const std::vector<TileId> tiles(stale_tiles_.begin(), stale_tiles_.end());
    update_navmesh(tiles);
    const std::vector<TileId> changed = graph_.update(navmesh_, atlas_.shafts(), tiles);
    targets_.update(tiles);
    for (auto& [key, entry] : profile_graphs_) {
      if (!entry.graph) continue;
      if (GroundCosts costs = costs_of(entry.profile); costs == entry.graph->costs()) {
        entry.graph->update(tiles, changed);
      } else {
        entry.graph.emplace(navmesh_, graph_, std::move(costs));
      }
    }
    stale_tiles_.clear();
    is_stale_ = false;
  }

  void clear_delay_caches() {
    for (GraphSearch& search : searches_) {
      search.clear_delay_cache();
    }
  }

  Route to_places(const RouteQuery& query, std::span<const PlaceId> places,
                  std::string_view label) {
    std::vector<PlaceId> goals(places.begin(), places.end());
    for (PlaceId& goal : goals) {
      const PlacedBuilding* building = atlas_.building_with_place(goal);
      if (building != nullptr && building->first_place == goal)
        goal = building->room_for(query.visitor_kinds);
    }
    const WeightedGraph& weights = weights_for(query);
    if (auto straight = straight_route(query.from, goals, weights)) return std::move(*straight);
    std::vector<Target> targets;
    for (const PlaceId goal : goals) {
      targets_.append_open(goal, targets);
    }
    auto route = search(query.from, nav_point_at(query.from), targets, weights);
    if (route) return std::move(*route);
    const bool is_closed =
        std::ranges::all_of(goals, [&](PlaceId id) { return atlas_.is_closed(id); });
    throw InputError("there is no way {} to \"{}\"{}", describe_mode(query), label,
                     is_closed ? ", which is closed" : "");
  }

  Route to_point(const RouteQuery& query, Position to) {
    constexpr float close_enough = 2.5F;
    const NavPoint start = nav_point_at(query.from);
    for (const float radius : {close_enough, 16.0F, 128.0F, 1024.0F, 4096.0F}) {
      if (radius > close_enough && !query.accepts_nearest) break;
      for (const NavPoint& nav_point :
           searches_.local().navmesh_query().nav_points_near(to, radius)) {
        if (graph_.network_of(nav_point.polygon_ref) != graph_.network_of(start.polygon_ref))
          continue;
        const WeightedGraph& weights = weights_for(query);
        const Target target{nav_point, nav_point.point, {}, {}};
        auto route = straight_route(query.from, {nav_point.point, to.level}, weights);
        if (!route) route = search(query.from, start, {&target, 1}, weights);
        if (route) return std::move(*route);
        throw InputError("there is no way {} to that point", describe_mode(query));
      }
    }
    throw InputError("there is no way on foot to that point");
  }

 private:
  struct ProfileGraph {
    Profile profile;
    std::once_flag once;
    std::optional<WeightedGraph> graph;
  };

  void update_navmesh(std::span<const TileId> tiles) {
    std::vector<TileId> edited;
    for (const TileId id : tiles) {
      const Tile& tile = atlas_.city().tiles[id];
      if (is_edited(tile, atlas_.overlay())) {
        edited.push_back(id);
      } else {
        navmesh_.replace(id, tile.mesh);
      }
    }
    parallel_for(edited.size(), [&](std::size_t index) {
      navmesh_.replace(edited[index], build_navmesh(atlas_.city().tiles[edited[index]], atlas_));
    });
    tiles_built_ += edited.size();
  }

  WaypointBuilder builder_for(const WeightedGraph& weights) const {
    return {atlas_, weights, congestion_, waypoint_caches_.local()[&weights]};
  }

  static std::string describe_mode(const RouteQuery& query) {
    const std::string way = query.is_step_free ? "without steps" : "on foot";
    return query.profile.empty() ? way
                                 : fmt::format("{}, under the profile \"{}\",", way, query.profile);
  }

  GroundCosts costs_of(const Profile& profile) const {
    std::vector<float> weights;
    for (const std::string& name : atlas_.overlay().tag_names()) {
      const auto weight = profile.find(name);
      weights.push_back(name == "closed" ? infinity : weight == profile.end() ? 1 : weight->second);
    }
    GroundTags in_use = 0;
    for (const TileId tile : atlas_.city().tiles.ids()) {
      for (const GroundTags tags : navmesh_.tags_of(tile)) {
        in_use |= tags;
      }
    }
    return {weights, in_use};
  }

  const WeightedGraph& weights_for(const RouteQuery& query) {
    const std::string& profile = query.profile;
    const auto found = profile_graphs_.find(
        {profile.empty() ? default_profile : fold(profile), query.is_step_free});
    if (found == profile_graphs_.end()) {
      NearMatch match(profile);
      for (const auto& [key, ignored] : profile_graphs_) {
        match.consider(key.first);
      }
      throw InputError("there is no profile named \"{}\"{}", profile, match.hint());
    }
    ProfileGraph& profile_graph = found->second;
    std::call_once(profile_graph.once, [&] {
      profile_graph.graph.emplace(navmesh_, graph_, costs_of(profile_graph.profile));
    });
    return *profile_graph.graph;
  }

  /// A fast path for halls and squares: if the straight line to the nearest goal is clear, no route
  /// can be cheaper.
  std::optional<Route> straight_route(Position from, std::span<const PlaceId> goals,
                                      const WeightedGraph& weights) const {
    constexpr std::size_t max_goals_tried = 16;
    if (goals.size() > max_goals_tried || weights.costs().has_cheaper_ground() ||
        !atlas_.city().is_walkable(from))
      return std::nullopt;
    PlaceId nearest;
    float min_distance = infinity;
    for (const PlaceId id : goals) {
      const Place& place = atlas_.city().places[id];
      if (place.access_points.empty() || place.access_points.front().entrance) return std::nullopt;
      const float separation =
          place.contains(from) ? 0
                               : place.shape.edge_nearest_to(from.point).distance_to(from.point);
      if (separation < min_distance) {
        min_distance = separation;
        nearest = id;
      }
    }
    const WaypointBuilder builder = builder_for(weights);
    const auto end = builder.straight_entry_point(atlas_.city().places[nearest], from);
    if (!end || congestion_.delay_along({from.point, *end}, from.level) > 0) return std::nullopt;
    return builder.make_route({from, {*end, from.level}}, nearest, {});
  }

  std::optional<Route> straight_route(Position from, Position to,
                                      const WeightedGraph& weights) const {
    const WaypointBuilder builder = builder_for(weights);
    const Segment line{from.point, to.point};
    if (to.level != from.level || line.length() == 0 || weights.costs().has_cheaper_ground() ||
        !atlas_.city().is_walkable(from) || !builder.is_straight(line, from.level) ||
        congestion_.delay_along(line, from.level) > 0)
      return std::nullopt;
    return builder.make_route({from, to}, {}, {});
  }

  /// The search widens because people can stand off the navmesh: close to a wall, in a corner that
  /// the mesh omits, or where an obstacle has just been placed.
  NavPoint nav_point_at(Position at) {
    for (const float radius : {0.5F, 8.0F, 64.0F}) {
      if (radius > 1 && !atlas_.city().is_walkable(at)) break;
      if (const auto nav_point =
              nav_point_in_sight(at, radius, atlas_, searches_.local().navmesh_query()))
        return *nav_point;
    }
    throw InputError("the start is not on walkable ground");
  }

  std::optional<Route> search(Position from, const NavPoint& start, std::span<const Target> targets,
                              const WeightedGraph& weights) {
    auto path = searches_.local().find(weights, start, targets);
    if (!path) return std::nullopt;
    path->points.insert(path->points.begin(), from);
    return builder_for(weights).make_route(std::move(path->points), path->target.place,
                                           path->target.entrance);
  }

  const Atlas& atlas_;
  Navmesh navmesh_;
  const Congestion& congestion_;
  WalkGraph graph_;
  PlaceTargets targets_;
  /// The key is the profile's name, and whether steps are forbidden.
  std::map<std::pair<std::string, bool>, ProfileGraph> profile_graphs_;
  tbb::enumerable_thread_specific<GraphSearch> searches_;
  mutable tbb::enumerable_thread_specific<std::map<const WeightedGraph*, WaypointCache>>
      waypoint_caches_;
  std::set<TileId> stale_tiles_;
  bool is_stale_ = false;
  std::size_t tiles_built_ = 0;
};

Router::Router(const Atlas& atlas, const Profiles& profiles)
    : atlas_(atlas), state_(std::make_unique<SearchState>(atlas, profiles, congestion_)) {
  for (const CityEdit& edit : atlas.overlay().edits()) {
    invalidate(edit.patches);
  }
}

Router::~Router() = default;

std::vector<TileId> Router::invalidate(std::span<const Patch> changed) {
  const City& city = atlas_.city();
  std::set<TileId> touched;
  for (const Patch& patch : changed) {
    for (const TileId id : city.tiles_over(patch.shape.bounds().grown(tile_margin), patch.level)) {
      if (touches(patch.shape, city.tiles[id].key.bounds().grown(tile_margin))) touched.insert(id);
    }
  }
  std::vector<TileId> tiles(touched.begin(), touched.end());
  state_->invalidate(tiles);
  return tiles;
}

std::size_t Router::tiles_built() const {
  return state_->tiles_built();
}

void Router::set_congestion(Congestion congestion) {
  congestion_ = std::move(congestion);
  state_->clear_delay_caches();
}

RouteAnswer Router::route(const RouteQuery& query) const {
  state_->update();
  return find_route(query);
}

RouteAnswer Router::find_route(const RouteQuery& query) const try {
  if (!is_in_range(query.from.point)) throw InputError("the start is outside the city");
  if (query.point) {
    if (!is_in_range(query.point->point)) throw InputError("the end is outside the city");
    return {state_->to_point(query, *query.point), ""};
  }
  if (query.place) {
    if (!atlas_.city().places.contains(query.place))
      throw InputError("there is no place number {}", query.place.value);
    const std::string& label = atlas_.city().places[query.place].label();
    return {state_->to_places(query, {&query.place, 1}, label), ""};
  }
  const std::span<const PlaceId> goals = atlas_.place_names().find(query.goal);
  if (goals.empty()) throw InputError("{}", atlas_.place_names().explain_not_found(query.goal));
  return {state_->to_places(query, goals, unquoted(query.goal)), ""};
} catch (const InputError& error) {
  return {{}, error.what()};
}

std::vector<RouteAnswer> Router::route_all(std::span<const RouteQuery> queries) const {
  constexpr std::size_t routes_per_task = 32;
  std::vector<RouteAnswer> answers(queries.size());
  if (!queries.empty()) state_->update();
  parallel_for(
      queries.size(), [&](std::size_t i) { answers[i] = find_route(queries[i]); }, routes_per_task);
  return answers;
}

}  // namespace throng::city
