#include "base/error.h"
#include "base/text.h"
#include "city/routing/waypoint_builder.h"
#include "city/service/query_handlers.h"
#include "city/service/resolve_change.h"
#include "proto/geometry.h"

namespace throng::city {
namespace {

/// A vehicle may stop this many metres short of a goal that one-way streets make unreachable.
constexpr float parking_tolerance = 60;

TravelMode travel_mode_of(int wire) {
  if (wire < 0 || wire >= std::ssize(all_travel_modes))
    throw InputError("there is no traveller number {}", wire);
  return all_travel_modes[wire];
}

void to_wire(const RouteAnswer& answer, proto::Routes::Route& wire) {
  const Route& route = answer.route;
  wire.set_failure(answer.failure);
  if (route.empty()) return;
  if (route.place) wire.set_place(route.place.value);
  if (route.entrance) wire.set_entrance(route.entrance.value);
  wire.set_length(route.length());
  const bool has_other_levels = std::ranges::any_of(
      route.waypoints, [](const Waypoint& at) { return at.level != ground_level; });
  for (const Waypoint& waypoint : route.waypoints) {
    if (waypoint.is_shaft) wire.add_links(wire.levels_size());
    for (const float number :
         {waypoint.point.x, waypoint.point.y, waypoint.width_left, waypoint.width_right}) {
      wire.add_waypoints(number);
    }
    if (has_other_levels) wire.add_levels(waypoint.level);
  }
}

void to_wire(const RoadRoute& route, proto::Routes::Route& wire) {
  to_wire(route.answer, wire);
  for (const std::string& street : route.streets) {
    proto::to_wire(street, name_of(AreaKind::street), *wire.add_surfaces());
  }
}

void add_surfaces(const Route& route, const Atlas& atlas, proto::Routes::Route& wire) {
  for (const AreaId id : surfaces_of(route, atlas)) {
    const Area& area = atlas.city().areas[id];
    const std::string& name = atlas.city().display_name(area);
    const bool continues = !wire.surfaces().empty() && wire.surfaces().rbegin()->name() == name &&
                           wire.surfaces().rbegin()->kind() == name_of(area.kind);
    if (!continues) proto::to_wire(name, name_of(area.kind), *wire.add_surfaces());
  }
}

RoadRoute road_route(const LiveCity& city, TravelMode travel_mode,
                     const proto::FindRoutes::Query& query) {
  constexpr std::size_t max_goals_tried = 16;
  const Atlas& atlas = city.atlas();
  const Position from = proto::position_of(query.from());
  std::vector<Vec2> ends;
  if (query.has_point()) ends.push_back(proto::from_wire(query.point()));
  if (!is_in_range(from.point) || !std::all_of(ends.begin(), ends.end(), is_in_range))
    return {{{}, "that point is outside the city"}, {}};
  if (query.has_place() && atlas.city().places.contains({query.place()}))
    ends.push_back(atlas.meeting_point({query.place()}).point);
  for (const PlaceId place : atlas.place_names().find(query.goal())) {
    ends.push_back(atlas.meeting_point(place).point);
  }
  if (ends.empty()) return {{{}, atlas.place_names().explain_not_found(query.goal())}, {}};
  std::ranges::stable_sort(ends, {}, [&](Vec2 end) { return distance(end, from.point); });
  ends.resize(std::min(ends.size(), max_goals_tried));
  return city.road_router().route(travel_mode, from, ends, parking_tolerance);
}

/// Returns the leaves under any of `areas`, which must be sorted by id.
std::vector<const Area*> leaves_within(const City& city, std::span<const AreaId> areas) {
  std::vector<const Area*> leaves;
  for (const AreaId leaf : city.areas.ids()) {
    AreaId id = is_leaf(city.areas[leaf].kind) ? leaf : AreaId{};
    while (id && !std::binary_search(areas.begin(), areas.end(), id)) {
      id = city.areas[id].parent;
    }
    if (id) leaves.push_back(&city.areas[leaf]);
  }
  return leaves;
}

/// Returns the first standing point straight across the nearest part of a street's roadway.
std::optional<Vec2> other_side(const Atlas& atlas, std::span<const Area* const> leaves,
                               Position from) {
  constexpr float stride = 0.5F;
  constexpr float max_road_width = 60;
  std::optional<Vec2> kerb;
  for (const Area* leaf : leaves) {
    if (leaf->kind != AreaKind::roadway || leaf->level != from.level) continue;
    const Vec2 nearest = leaf->shape.edge_nearest_to(from.point).nearest_to(from.point);
    if (!kerb || distance(nearest, from.point) < distance(*kerb, from.point)) kerb = nearest;
  }
  for (float metres = 2 * stride; kerb && metres < max_road_width; metres += stride) {
    const Position beyond{*kerb + unit(*kerb - from.point) * metres, from.level};
    if (atlas.has_standing_room(beyond) &&
        atlas.city().areas[atlas.area_at(beyond)].kind != AreaKind::crossing)
      return beyond.point;
  }
  return std::nullopt;
}

}  // namespace

proto::Routes answer(const LiveCity& city, const proto::FindRoutes& request) {
  const TravelMode travel_mode = travel_mode_of(request.traveller());
  std::vector<RouteQuery> on_foot;
  for (const auto& query : request.queries()) {
    if (travel_mode != TravelMode::pedestrian) continue;
    on_foot.push_back(
        {proto::position_of(query.from()),
         query.has_place() ? PlaceId{query.place()} : PlaceId{},
         query.goal(),
         query.profile(),
         query.has_point() ? std::optional(proto::position_of(query.point())) : std::nullopt,
         query.step_free(),
         query.settles_for_near(),
         {query.visitor().begin(), query.visitor().end()}});
  }
  std::vector<RouteAnswer> walks = city.router().route_all(on_foot);

  proto::Routes routes;
  auto next_walk = walks.begin();
  for (const auto& query : request.queries()) {
    proto::Routes::Route& wire = *routes.add_routes();
    wire.set_tag(query.tag());
    if (travel_mode != TravelMode::pedestrian) {
      to_wire(road_route(city, travel_mode, query), wire);
      continue;
    }
    const RouteAnswer& walk = *next_walk++;
    to_wire(walk, wire);
    if (!request.points_only()) add_surfaces(walk.route, city.atlas(), wire);
  }
  return routes;
}

proto::Routes answer(const LiveCity& city, const proto::FindWayAcross& request) {
  const City& data = city.atlas().city();
  const std::vector<AreaId> areas = request.has_street() ? streets_named(data, request.street())
                                                         : std::vector{AreaId{request.area()}};
  const std::vector<const Area*> leaves = leaves_within(data, areas);
  if (leaves.empty()) throw InputError("there is no such street or area");
  const TravelMode travel_mode = travel_mode_of(request.traveller());
  const Position from = checked_position(request.from());

  // The far side of an area is its farthest vertex, among the leaves that this travel mode may use.
  Vec2 end = from.point;
  for (const Area* leaf : leaves) {
    leaf->shape.for_each_edge([&](const Segment& edge) {
      if (may_use(travel_mode, leaf->kind) &&
          distance(edge.to, from.point) > distance(end, from.point))
        end = edge.to;
    });
  }
  proto::Routes routes;
  if (travel_mode != TravelMode::pedestrian) {
    to_wire(city.road_router().route(travel_mode, from, {&end, 1}, infinity), *routes.add_routes());
    return routes;
  }
  if (data.areas[areas.front()].kind == AreaKind::street)
    end = other_side(city.atlas(),
                     leaves_within(data, streets_named(data, data.areas[areas.front()].name)), from)
              .value_or(end);
  const RouteAnswer walk = city.router().route({.from = from,
                                                .profile = request.profile(),
                                                .point = Position{end, from.level},
                                                .accepts_nearest = true});
  to_wire(walk, *routes.add_routes());
  add_surfaces(walk.route, city.atlas(), *routes.mutable_routes(0));
  return routes;
}

}  // namespace throng::city
