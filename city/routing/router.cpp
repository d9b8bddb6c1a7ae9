#include "city/routing/router.h"

#include <tbb/enumerable_thread_specific.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/threads.h"
#include "city/compile/navmesh_builder.h"
#include "city/routing/graph_search.h"
#include "city/routing/waypoints.h"

namespace throng::city {

/// All the state that is derived from the current navmesh. The searches throw InputError if there
/// is no route.
class Router::Tables {
 public:
  Tables(const Atlas& atlas, const Navmesh& navmesh, const Profiles& profiles,
         const Congestion& congestion)
      : atlas_(atlas),
        navmesh_(navmesh),
        congestion_(congestion),
        graph_(navmesh, atlas.shafts()),
        searches_([this] { return GraphSearch(navmesh_, graph_, congestion_); }) {
    for (const auto& [name, profile] : profiles) {
      weighings_[{name, false}].profile = profile;
      (weighings_[{name, true}].profile = profile)["steps"] = infinity;
    }
    locate_accesses();
  }

  void forget_fittings() { fittings_.clear(); }

  void notice_congestion() {
    for (GraphSearch& search : searches_) {
      search.forget_delays();
    }
  }

  Route to_places(const RouteQuery& query, std::span<const PlaceId> places,
                  std::string_view label) {
    std::vector<PlaceId> goals(places.begin(), places.end());
    for (PlaceId& goal : goals) {
      const Annex* building = atlas_.annex_with(goal);
      if (building != nullptr && building->first == goal) goal = building->room_for(query.visitor);
    }
    const WeightedGraph& weights = weights_for(query);
    if (auto straight = straight_route(query.from, goals, weights)) return std::move(*straight);
    std::vector<Target> targets;
    for (const PlaceId goal : goals) {
      targets.insert(targets.end(), targets_[goal.value].begin(), targets_[goal.value].end());
    }
    auto route = search(query.from, foothold_at(query.from), targets, weights);
    if (route) return std::move(*route);
    const bool is_closed =
        std::ranges::all_of(goals, [&](PlaceId id) { return atlas_.is_closed(id); });
    throw InputError("there is no way {} to \"{}\"{}", manner_of(query), label,
                     is_closed ? ", which is closed" : "");
  }

  Route to_point(const RouteQuery& query, Position to) {
    constexpr float close_enough = 2.5F;
    const Foothold start = foothold_at(query.from);
    for (const float radius : {close_enough, 16.0F, 128.0F, 1024.0F, 4096.0F}) {
      if (radius > close_enough && !query.settles_for_near) break;
      for (const Foothold& foothold :
           searches_.local().navmesh_query().footholds_near(to, radius)) {
        if (graph_.network_of(foothold.footing) != graph_.network_of(start.footing)) continue;
        if (auto straight =
                straight_route(query.from, {foothold.point, to.level}, weights_for(query)))
          return std::move(*straight);
        const Target target{foothold, foothold.point, {}, {}};
        if (auto route = search(query.from, start, {&target, 1}, weights_for(query)))
          return std::move(*route);
        throw InputError("there is no way {} to that point", manner_of(query));
      }
    }
    throw InputError("there is no way on foot to that point");
  }

  void locate_accesses() {
    constexpr float off_the_mesh = 0.35F;
    const City& city = atlas_.city();
    NavmeshQuery query(navmesh_);
    std::vector<Target> all;
    for (const PlaceId id : city.places.ids()) {
      for (const Access& access : city.places[id].accesses) {
        const Position at{access.point, city.places[id].position.level};
        if (atlas_.overlay().is_closed(access.entrance) ||
            atlas_.overlay().has(Alteration::Kind::obstacle, at))
          continue;
        if (const auto foothold = foothold_in_sight(at, off_the_mesh, query))
          all.push_back({*foothold, access.point, id, access.entrance});
      }
    }
    targets_ = CellLists<Target>(city.places.size(), [&](auto&& put) {
      for (const Target& target : all) {
        put(target.place.value, target);
      }
    });
  }

 private:
  struct Weighing {
    Profile profile;
    std::once_flag once;
    std::optional<WeightedGraph> graph;
  };

  WaypointMaker maker_for(const WeightedGraph& weights) const {
    return {atlas_, weights, congestion_, fittings_.local()[&weights]};
  }

  static std::string manner_of(const RouteQuery& query) {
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
    const auto found =
        weighings_.find({profile.empty() ? default_profile : fold(profile), query.is_step_free});
    if (found == weighings_.end()) {
      NearMatch match(profile);
      for (const auto& [key, ignored] : weighings_) {
        match.consider(key.first);
      }
      throw InputError("there is no profile named \"{}\"{}", profile, match.hint());
    }
    Weighing& weighing = found->second;
    std::call_once(weighing.once,
                   [&] { weighing.graph.emplace(navmesh_, graph_, costs_of(weighing.profile)); });
    return *weighing.graph;
  }

  /// A fast path for halls and squares: if the straight line to the nearest goal is clear, no route
  /// can be cheaper.
  std::optional<Route> straight_route(Position from, std::span<const PlaceId> goals,
                                      const WeightedGraph& weights) const {
    constexpr std::size_t most_goals_tried = 16;
    if (goals.size() > most_goals_tried || weights.costs().rewards_detours() ||
        !atlas_.city().is_walkable(from))
      return std::nullopt;
    PlaceId nearest;
    float least = infinity;
    for (const PlaceId id : goals) {
      const Place& place = atlas_.city().places[id];
      if (place.accesses.empty() || place.accesses.front().entrance) return std::nullopt;
      const float apart =
          place.holds(from) ? 0 : place.shape.edge_nearest_to(from.point).distance_to(from.point);
      if (apart < least) {
        least = apart;
        nearest = id;
      }
    }
    const WaypointMaker maker = maker_for(weights);
    const auto end = maker.straight_way_into(atlas_.city().places[nearest], from);
    if (!end || congestion_.delay_along({from.point, *end}, from.level) > 0) return std::nullopt;
    return maker.make_route({from, {*end, from.level}}, nearest, {});
  }

  std::optional<Route> straight_route(Position from, Position to,
                                      const WeightedGraph& weights) const {
    const WaypointMaker maker = maker_for(weights);
    const Segment line{from.point, to.point};
    if (to.level != from.level || line.length() == 0 || weights.costs().rewards_detours() ||
        !atlas_.city().is_walkable(from) || !maker.is_straight(line, from.level) ||
        congestion_.delay_along(line, from.level) > 0)
      return std::nullopt;
    return maker.make_route({from, to}, {}, {});
  }

  std::optional<Foothold> foothold_in_sight(Position at, float radius, NavmeshQuery& query) const {
    const std::vector<Foothold> near = query.footholds_near(at, radius);
    // The first pass avoids gaps that are too narrow for a body.
    for (const float margin : {0.18F, 0.0F}) {
      for (const Foothold& foothold : near) {
        if (atlas_.walls(at.level).is_clear({at.point, foothold.point}, margin)) return foothold;
      }
    }
    return std::nullopt;
  }

  /// The search widens because people can stand off the navmesh: close to a wall, in a corner that
  /// the mesh omits, or where an obstacle has just been placed.
  Foothold foothold_at(Position at) {
    for (const float radius : {0.5F, 8.0F, 64.0F}) {
      if (radius > 1 && !atlas_.city().is_walkable(at)) break;
      if (const auto foothold = foothold_in_sight(at, radius, searches_.local().navmesh_query()))
        return *foothold;
    }
    throw InputError("the start is not on walkable ground");
  }

  std::optional<Route> search(Position from, const Foothold& start, std::span<const Target> targets,
                              const WeightedGraph& weights) {
    auto path = searches_.local().find(weights, start, targets);
    if (!path) return std::nullopt;
    path->points.insert(path->points.begin(), from);
    return maker_for(weights).make_route(std::move(path->points), path->target.place,
                                         path->target.entrance);
  }

  const Atlas& atlas_;
  const Navmesh& navmesh_;
  const Congestion& congestion_;
  WalkGraph graph_;
  /// The targets are indexed by place.
  CellLists<Target> targets_;
  /// The key is the profile's name, and whether steps are forbidden.
  std::map<std::pair<std::string, bool>, Weighing> weighings_;
  tbb::enumerable_thread_specific<GraphSearch> searches_;
  mutable tbb::enumerable_thread_specific<std::map<const WeightedGraph*, Fittings>> fittings_;
};

namespace {

RouteAnswer answer_of(Position from, auto&& find) {
  if (!is_in_range(from.point)) return {{}, "the start is outside the city"};
  try {
    return {find(), ""};
  } catch (const InputError& error) {
    return {{}, error.what()};
  }
}

}  // namespace

Router::Router(const Atlas& atlas, Profiles profiles)
    : atlas_(atlas), profiles_(std::move(profiles)), navmesh_(atlas.city()) {
  std::vector<Patch> altered;
  for (const Alteration& alteration : atlas.overlay().alterations()) {
    altered.insert(altered.end(), alteration.patches.begin(), alteration.patches.end());
  }
  refresh(altered);
}

Router::~Router() = default;

std::size_t Router::refresh(std::span<const Patch> changed) {
  std::set<TileId> affected;
  for (const Patch& patch : changed) {
    for (const TileKey key : TileKey::over(patch.shape.bounds().grown(tile_margin), patch.level)) {
      const TileId tile = atlas_.city().tile_with(key);
      if (tile && touches(patch.shape, key.bounds().grown(tile_margin))) affected.insert(tile);
    }
  }
  const std::vector<TileId> tiles(affected.begin(), affected.end());
  if (tiles.empty() && tables_) {
    tables_->forget_fittings();
    tables_->locate_accesses();  // A door may have been closed.
    return 0;
  }
  tables_ = nullptr;
  in_parallel(tiles.size(), [&](std::size_t index) {
    navmesh_.replace(tiles[index], build_navmesh(atlas_.city().tiles[tiles[index]], atlas_));
  });
  tables_ = std::make_unique<Tables>(atlas_, navmesh_, profiles_, congestion_);
  return tiles.size();
}

void Router::notice_shafts() {
  tables_ = nullptr;
  tables_ = std::make_unique<Tables>(atlas_, navmesh_, profiles_, congestion_);
}

void Router::set_congestion(Congestion congestion) {
  congestion_ = std::move(congestion);
  tables_->notice_congestion();
}

RouteAnswer Router::route(const RouteQuery& query) const {
  return answer_of(query.from, [&] {
    if (query.point) {
      if (!is_in_range(query.point->point)) throw InputError("the end is outside the city");
      return tables_->to_point(query, *query.point);
    }
    if (query.place) {
      if (!atlas_.city().places.contains(query.place))
        throw InputError("there is no place number {}", query.place.value);
      return tables_->to_places(query, {&query.place, 1},
                                atlas_.city().places[query.place].label());
    }
    const std::span<const PlaceId> goals = atlas_.place_names().find(query.goal);
    if (goals.empty()) throw InputError("{}", atlas_.place_names().explain_absence(query.goal));
    return tables_->to_places(query, goals, unquoted(query.goal));
  });
}

std::vector<RouteAnswer> Router::route_all(std::span<const RouteQuery> queries) const {
  constexpr std::size_t routes_per_task = 32;
  std::vector<RouteAnswer> answers(queries.size());
  in_parallel(
      queries.size(), [&](std::size_t i) { answers[i] = route(queries[i]); }, routes_per_task);
  return answers;
}

}  // namespace throng::city
