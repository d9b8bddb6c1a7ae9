#include "city/routing/router.h"

#include <tbb/enumerable_thread_specific.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/threads.h"
#include "city/mesh/builder/navmesh_builder.h"
#include "city/routing/escape.h"
#include "city/routing/graph_search.h"
#include "city/routing/place_targets.h"
#include "city/routing/unblocked_city.h"
#include "city/routing/way_onto_navmesh.h"
#include "city/routing/waypoint_builder.h"

namespace throng::city {

/// The navmesh, and all that is derived from it.
class Router::SearchState {
 public:
  SearchState(const Atlas& atlas, const Profiles& profiles, const Congestion& congestion)
      : atlas_(atlas),
        navmesh_(atlas.city()),
        congestion_(congestion),
        graph_(navmesh_, atlas.open_shafts()),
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
    escape_targets_.clear();
    const std::vector<TileId> tiles(stale_tiles_.begin(), stale_tiles_.end());
    update_navmesh(tiles);
    const std::vector<TileId> changed =
        graph_.update(navmesh_, atlas_.open_shafts(), tiles, atlas_.overlay());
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
    std::vector<Shaft> shafts = atlas_.shafts();
    shafts.insert(shafts.end(), former_shafts_.begin(), former_shafts_.end());
    const std::pair places{atlas_.city().places.size(), atlas_.place_renumberings()};
    if (shafts != unblocked_shafts_ || places != unblocked_places_) unblocked_.reset();
    unblocked_shafts_ = std::move(shafts);
    unblocked_places_ = places;
  }

  void set_former_shafts(std::vector<Shaft> shafts) {
    is_stale_ = is_stale_ || shafts != former_shafts_;
    former_shafts_ = std::move(shafts);
  }

  void clear_delay_caches() {
    for (GraphSearch& search : searches_) {
      search.clear_delay_cache();
    }
  }

  /// `places` is empty for a route to the query's point.
  RouteAnswer answer(const RouteQuery& query, std::span<const PlaceId> places,
                     std::string_view label) {
    const WeightedGraph& weights = weights_for(query);
    std::vector<PlaceId> goals(places.begin(), places.end());
    for (PlaceId& goal : goals) {
      const PlacedBuilding* building = atlas_.building_with_place(goal);
      if (building != nullptr && building->first_place == goal)
        goal = building->room_for(query.visitor_kinds);
    }
    if (query.danger && query.accepts_nearest) return escape(query, weights);
    const auto route = goals.empty() ? to_point(query, weights) : to_places(query, goals, weights);
    if (route) return {*route, route->empty() ? "no other way is clearly quicker" : ""};
    if (query.danger) return {escape(query, weights).route, explain(query, goals, label), true};
    RouteAnswer failed{{},
                       explain(query, goals, label),
                       has_changes() && unblocked().has_route(query, goals, weights.costs())};
    if (failed.is_blocked && failed.failure.starts_with("there is no way") &&
        are_only_hours_in_the_way())
      failed.failure += " at this time, by the map's opening hours";
    return failed;
  }

  std::optional<Reachability::Part> part_at_start(const RouteQuery& query,
                                                  std::optional<PolygonRef>& polygon) {
    if (!polygon) {
      const auto start = nav_point_in_sight(query.from, start_tolerance, atlas_, navmesh_query());
      if (!start) return std::nullopt;
      polygon = start->polygon_ref;
    }
    return weights_for(query).reachability().part_of(*polygon);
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
      navmesh_.replace(edited[index],
                       build_navmesh(atlas_.city().tiles[edited[index]], atlas_, atlas_.overlay()));
    });
    tiles_built_ += edited.size();
  }

  WaypointBuilder builder_for(const WeightedGraph& weights) const {
    return {atlas_, weights, waypoint_caches_.local()[&weights]};
  }

  NavmeshQuery& navmesh_query() { return searches_.local().navmesh_query(); }

  std::string explain(const RouteQuery& query, std::span<const PlaceId> goals,
                      std::string_view label) {
    if (!nav_point_at(query.from)) return "the start is not on walkable ground";
    std::string mode = query.is_step_free ? "without steps" : "on foot";
    if (!query.profile.empty()) mode += fmt::format(", under the profile \"{}\",", query.profile);
    if (goals.empty()) return fmt::format("there is no way {} to that point", mode);
    const auto is_closed = [&](PlaceId id) { return atlas_.is_closed(id, query.has_key); };
    if (!std::ranges::all_of(goals, is_closed))
      return fmt::format("there is no way {} to \"{}\"", mode, label);
    const AfterHours* first_to_open = nullptr;
    for (const PlaceId id : goals) {
      const AfterHours* hours = atlas_.after_hours(id);
      if (hours != nullptr &&
          (first_to_open == nullptr || hours->opens_at < first_to_open->opens_at))
        first_to_open = hours;
    }
    if (first_to_open != nullptr)
      return fmt::format("\"{}\" is closed {}", label, first_to_open->until);
    return fmt::format("there is no way {} to \"{}\", which is closed", mode, label);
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
  std::optional<Way> straight_way(Position from, std::span<const PlaceId> goals,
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
    if (!end) return std::nullopt;
    return Way{builder.make_route({from, {*end, from.level}}, nearest, {})};
  }

  std::optional<Way> straight_way(Position from, Position to, const WeightedGraph& weights) const {
    const WaypointBuilder builder = builder_for(weights);
    const Segment line{from.point, to.point};
    if (to.level != from.level || line.length() == 0 || weights.costs().has_cheaper_ground() ||
        !atlas_.city().is_walkable(from) || !builder.is_straight(line, from.level))
      return std::nullopt;
    return Way{builder.make_route({from, to}, {}, {})};
  }

  std::optional<NavPoint> nav_point_at(Position at) {
    const auto way = find_way_onto_navmesh(at, atlas_, graph_, navmesh_query());
    return way ? std::optional(way->end) : std::nullopt;
  }

  std::optional<Way> search(Position from, std::span<const Target> targets,
                            const WeightedGraph& weights, const Bypass* bypass = nullptr) {
    const auto start = find_way_onto_navmesh(from, atlas_, graph_, navmesh_query());
    auto path = start ? searches_.local().find(weights, start->end, targets, bypass) : std::nullopt;
    if (!path) return std::nullopt;
    const float delay = bypass != nullptr ? Holdup(path->points, congestion_).delay : 0;
    const float cost_per_metre = (path->cost - delay) / std::max(length_of(path->points), 1.0F);
    for (const Vec2 turn : std::views::reverse(start->turns)) {
      path->points.insert(path->points.begin(), {turn, from.level});
    }
    path->points.insert(path->points.begin(), from);
    return Way{builder_for(weights).make_route(std::move(path->points), path->target.place,
                                               path->target.entrance),
               std::max(cost_per_metre, 1.0F)};
  }

  std::optional<Route> to_places(const RouteQuery& query, std::vector<PlaceId> goals,
                                 const WeightedGraph& weights) {
    if (!query.has_key)
      std::erase_if(goals, [&](PlaceId id) { return atlas_.overlay().after_hours(id) != nullptr; });
    if (goals.empty()) return std::nullopt;
    const auto list_targets = [&] {
      std::vector<Target> targets;
      std::ranges::for_each(
          goals, [&](PlaceId goal) { targets_.append_open(goal, query.has_key, targets); });
      return targets;
    };
    std::optional<Way> way = straight_way(query.from, goals, weights);
    if (!way) way = search(query.from, list_targets(), weights);
    if (!way) return std::nullopt;
    return avoid_jams(query, std::move(*way), congestion_, [&](const Bypass& bypass) {
      return search(query.from, list_targets(), weights, &bypass);
    });
  }

  std::optional<Route> to_point(const RouteQuery& query, const WeightedGraph& weights) {
    const std::optional<NavPoint> start = nav_point_at(query.from);
    if (!start || !query.point) return std::nullopt;
    // A point on closed ground has no route, unless any ground near it will do.
    const auto will_do = [&](PolygonRef end) {
      return query.accepts_nearest ? weights.reachability().leads_to(start->polygon_ref, end)
                                   : graph_.are_joined(end, start->polygon_ref);
    };
    for (const float radius : {point_tolerance, 16.0F, 128.0F, 1024.0F, 4096.0F}) {
      // A flight has better ways to go on than ground that is far from its point.
      if (radius > (query.danger ? 16 : infinity)) break;
      if (radius > point_tolerance && !query.accepts_nearest) break;
      for (const NavPoint& end : navmesh_query().nav_points_near(*query.point, radius)) {
        if (!will_do(end.polygon_ref)) continue;
        const std::array targets{Target{end, end.point, {}, {}}};
        std::optional<Way> way = straight_way(query.from, {end.point, query.point->level}, weights);
        if (!way) way = search(query.from, targets, weights);
        if (!way) return std::nullopt;
        return avoid_jams(query, std::move(*way), congestion_, [&](const Bypass& bypass) {
          return search(query.from, targets, weights, &bypass);
        });
      }
    }
    return std::nullopt;
  }

  RouteAnswer escape(const RouteQuery& query, const WeightedGraph& weights) {
    constexpr float min_worthwhile_distance = 2;
    const Danger danger = query.danger.value_or(Danger());
    const std::optional<NavPoint> start = nav_point_at(query.from);
    if (!start)
      return {{},
              explain(query, {}, ""),
              has_changes() && unblocked().has_route(query, {}, weights.costs())};
    const auto stay = [&] {
      return builder_for(weights).make_route({query.from, query.from}, {}, {});
    };
    if (distance(query.from.point, danger.centre) >= danger.safe_distance) return {stay()};
    if (query.accepts_nearest &&
        !weights.reachability().is_forbidden(navmesh_.tags_at(start->polygon_ref))) {
      const std::optional<Route> preferred = to_point(query, weights);
      if (preferred && !preferred->empty() && is_direct_escape(*preferred, danger))
        return {*preferred};
    }

    EscapeTargetCache& cache = escape_targets_.local();
    const EscapeTargets& targets =
        cache.find(navmesh_, weights.reachability(), start->polygon_ref, danger);
    const auto route =
        best_escape(query.from.point, danger, targets, [&](std::span<const Target> some) {
          const std::optional<Way> way = search(query.from, some, weights);
          return way ? std::optional(way->route) : std::nullopt;
        });
    RouteAnswer found{route ? *route : stay()};
    const float reach = targets.reach;
    if (reach >= danger.safe_distance || !has_changes()) return found;
    if (const auto polygon = unblocked().polygon_at(query.from)) {
      const Reachability& reachability = unblocked().reachability(weights.costs());
      found.is_blocked = cache.find(unblocked().navmesh(), reachability, *polygon, danger).reach >=
                         std::min(reach + min_worthwhile_distance, danger.safe_distance);
    }
    if (found.is_blocked) found.failure = "every way out is blocked";
    return found;
  }

  /// It is built when a route first fails in a changed city, since most runs never need it.
  const UnblockedCity& unblocked() {
    const std::scoped_lock lock(unblocked_mutex_);
    if (!unblocked_) unblocked_.emplace(atlas_, compiled_navmesh_, unblocked_shafts_);
    return *unblocked_;
  }

  bool are_only_hours_in_the_way() const {
    bool has_hours = false;
    for (const CityEdit& edit : atlas_.overlay().edits()) {
      if (!edit.after_hours && !edit.object && !edit.placed_building) return false;
      has_hours = has_hours ||
                  (edit.after_hours && !(edit.patches.empty() && edit.after_hours->lifts.empty()));
    }
    return has_hours && former_shafts_.empty();
  }

  bool has_changes() const { return !atlas_.overlay().edits().empty() || !former_shafts_.empty(); }

  const Atlas& atlas_;
  Navmesh navmesh_;
  /// This copy shares the meshes of all tiles that have not changed.
  Navmesh compiled_navmesh_ = navmesh_;
  const Congestion& congestion_;
  WalkGraph graph_;
  PlaceTargets targets_;
  /// The key is the profile's name, and whether steps are forbidden.
  std::map<std::pair<std::string, bool>, ProfileGraph> profile_graphs_;
  tbb::enumerable_thread_specific<GraphSearch> searches_;
  mutable tbb::enumerable_thread_specific<std::map<const WeightedGraph*, WaypointCache>>
      waypoint_caches_;
  tbb::enumerable_thread_specific<EscapeTargetCache> escape_targets_;
  std::vector<Shaft> former_shafts_;
  std::mutex unblocked_mutex_;
  std::optional<UnblockedCity> unblocked_;
  /// The unblocked city is kept for as long as these stay the same.
  std::vector<Shaft> unblocked_shafts_ = atlas_.shafts();
  std::pair<std::size_t, std::uint32_t> unblocked_places_;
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

void Router::set_former_shafts(std::vector<Shaft> shafts) {
  state_->set_former_shafts(std::move(shafts));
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
  if (query.danger && !(is_in_range(query.danger->centre) && query.danger->safe_distance >= 0))
    throw InputError("a danger needs a centre in the city, and a safe distance of 0 or more");
  if (!std::ranges::all_of(query.present_route, is_in_range, &Position::point))
    throw InputError("the present route is outside the city");
  if (query.point) {
    if (!is_in_range(query.point->point)) throw InputError("the end is outside the city");
    return state_->answer(query, {}, "");
  }
  if (query.place) {
    if (!atlas_.city().places.contains(query.place))
      throw InputError("there is no place number {}", query.place.value);
    const std::string& label = atlas_.city().places[query.place].label();
    return state_->answer(query, {&query.place, 1}, label);
  }
  const std::span<const PlaceId> goals = atlas_.place_names().find(query.goal);
  if (goals.empty()) throw InputError("{}", atlas_.place_names().explain_not_found(query.goal));
  return state_->answer(query, goals, unquoted(query.goal));
} catch (const InputError& error) {
  return {{}, error.what()};
}

std::optional<Reachability::Part> Router::part_at_start(const RouteQuery& query,
                                                        std::optional<PolygonRef>& polygon) const
    try {
  state_->update();
  return is_in_range(query.from.point) ? state_->part_at_start(query, polygon) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;  // The profile is unknown, which the route's answer will say.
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
