#include "city/service/query_handlers.h"

#include "base/error.h"
#include "base/text.h"
#include "city/routing/waypoint_builder.h"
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
  wire.set_is_blocked(answer.is_blocked);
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

Position checked_position(const proto::Point& point) {
  const Position position = proto::position_of(point);
  if (!is_in_range(position.point))
    throw InputError("({}, {}) is outside the city", point.x(), point.y());
  return position;
}

/// Returns the places whose names equal the text, followed by those whose names contain it.
std::vector<PlaceId> places_named(const City& city, const std::string& text,
                                  proto::PlaceList& list) {
  const std::string wanted = fold(text);
  std::array<std::vector<PlaceId>, 2> by_match;
  NearMatch match(text);
  for (const PlaceId id : city.places.ids()) {
    const std::string name = fold(city.places[id].name);
    if (name.find(wanted) != std::string::npos) by_match[name == wanted ? 0 : 1].push_back(id);
    match.consider(city.places[id].name);
  }
  if (by_match[0].empty()) list.set_suggestion(match.best());
  by_match[0].insert(by_match[0].end(), by_match[1].begin(), by_match[1].end());
  return by_match[0];
}

}  // namespace

RouteQuery route_query_of(const proto::FindRoutes::Query& wire) {
  RouteQuery query{.from = proto::position_of(wire.from()),
                   .goal = wire.goal(),
                   .profile = wire.profile(),
                   .is_step_free = wire.step_free(),
                   .accepts_nearest = wire.settles_for_near(),
                   .visitor_kinds = {wire.visitor().begin(), wire.visitor().end()},
                   .min_gain = wire.min_gain(),
                   .has_key = wire.has_key()};
  if (wire.has_place()) query.place = {wire.place()};
  if (wire.has_point()) query.point = proto::position_of(wire.point());
  if (wire.has_danger())
    query.danger = {proto::from_wire(wire.danger().centre()), wire.danger().safe_distance()};
  std::ranges::transform(wire.present_route(), std::back_inserter(query.present_route),
                         proto::position_of);
  return query;
}

proto::Routes answer(const LiveCity& city, const proto::FindRoutes& request) {
  const TravelMode travel_mode = travel_mode_of(request.traveller());
  proto::Routes routes;
  std::vector<RouteQuery> on_foot;
  for (const auto& query : request.queries()) {
    proto::Routes::Route& wire = *routes.add_routes();
    wire.set_tag(query.tag());
    if (travel_mode != TravelMode::pedestrian) {
      to_wire(road_route(city, travel_mode, query), wire);
      continue;
    }
    on_foot.push_back(route_query_of(query));
  }
  int index = 0;
  for (const RouteAnswer& walk : city.router().route_all(on_foot)) {
    proto::Routes::Route& wire = *routes.mutable_routes(index++);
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

proto::Location answer(const LiveCity& city, const proto::Locate& request) {
  const Position at = checked_position(request.point());
  const Origin& origin = city.atlas().city().origin;
  proto::Location location;
  location.set_x(origin.x + at.point.x);
  location.set_y(origin.y + at.point.y);
  location.set_z(city.atlas().height_at(at));
  location.set_level(at.level);
  location.set_area(city.atlas().area_at(at).value);
  if (origin.is_georeferenced) {
    const LonLat place = Projection(origin.lon_lat).to_lon_lat(at.point.x, at.point.y);
    location.set_lon(place.lon);
    location.set_lat(place.lat);
  }
  for (const EnclosingArea& enclosing : city.atlas().enclosing_areas(at)) {
    proto::to_wire(enclosing.name, enclosing.kind, *location.add_places());
  }
  return location;
}

proto::InPlace answer(const LiveCity& city, const proto::IsInPlace& request) {
  const PlaceId id{request.place()};
  if (!city.atlas().city().places.contains(id))
    throw InputError("there is no place number {}", id.value);
  const Place& place = city.atlas().city().places[id];
  proto::InPlace answer;
  answer.set_tag(request.tag());
  answer.set_inside(place.contains(checked_position(request.point())));
  proto::to_wire(place.name, place.kind, *answer.mutable_place());
  return answer;
}

void describe_place(const Atlas& atlas, PlaceId id, proto::PlaceList::Entry& entry) {
  const Place& place = atlas.city().places[id];
  entry.set_place(id.value);
  entry.set_name(place.name);
  entry.set_kind(place.kind);
  entry.set_reachable(!place.access_points.empty());
  proto::to_wire(atlas.meeting_point(id), *entry.mutable_meeting_point());
  for (const std::string_view name : names_of(place.activities)) {
    entry.add_activities(std::string(name));
  }
}

proto::PlaceList answer(const LiveCity& city, const proto::ListPlaces& request) {
  const Atlas& atlas = city.atlas();
  const std::string kind = fold(request.kind());
  const std::string activity = fold(request.activity());
  proto::PlaceList list;
  std::vector<PlaceId> ids(atlas.city().places.size());
  std::ranges::generate(ids, [next = 0U]() mutable { return PlaceId{next++}; });
  if (!request.name().empty()) ids = places_named(atlas.city(), request.name(), list);
  for (const PlaceId id : ids) {
    const Place& place = atlas.city().places[id];
    if (!kind.empty() && fold(place.kind) != kind) continue;
    if (!activity.empty() && std::ranges::count(names_of(place.activities), activity) == 0)
      continue;
    describe_place(atlas, id, *list.add_places());
  }
  return list;
}

proto::AreaList answer(const LiveCity& city, const proto::ListAreas& request) {
  const Table<AreaId, Area>& areas = city.atlas().city().areas;
  if (!areas.contains({request.within()}))
    throw InputError("there is no area number {}", request.within());
  const std::string kind = fold(request.kind());
  std::vector<bool> is_within(areas.size());
  is_within[request.within()] = true;
  proto::AreaList list;
  for (const AreaId id : areas.ids()) {
    const Area& area = areas[id];
    if (!area.parent || !is_within[area.parent.value]) continue;
    is_within[id.value] = !kind.empty();
    if (!kind.empty() && fold(name_of(area.kind)) != kind) continue;
    proto::AreaList::Entry& entry = *list.add_areas();
    entry.set_area(id.value);
    entry.set_parent(area.parent.value);
    proto::to_wire(area.name, name_of(area.kind), *entry.mutable_label());
    entry.set_level(area.level);
    entry.set_synchronise(is_conflict_area(area.kind));
    for (const TravelMode travel_mode : all_travel_modes) {
      if (is_leaf(area.kind) && may_use(travel_mode, area.kind))
        entry.add_travellers(static_cast<proto::Traveller>(travel_mode));
    }
    for (const std::string_view activity : names_of(area.activities)) {
      entry.add_activities(std::string(activity));
    }
    if (request.with_shapes()) proto::to_wire(area.shape, *entry.mutable_shape());
  }
  return list;
}

proto::Sight answer(const LiveCity& city, const proto::HasLineOfSight& request) {
  constexpr float eye_height = 1.6F;
  const Position from = checked_position(request.from());
  const Position to = checked_position(request.to());
  const Atlas& atlas = city.atlas();
  const Segment line{from.point, to.point};
  // Between levels, the upper floor blocks the view if the difference in height is at least the eye
  // height.
  const bool is_level_enough =
      from.level == to.level || std::abs(atlas.height_at(from) - atlas.height_at(to)) < eye_height;
  proto::Sight sight;
  sight.set_clear(is_level_enough && atlas.is_in_sight(line, from.level) &&
                  atlas.is_in_sight(line, to.level));
  return sight;
}

proto::Refuges answer(const LiveCity& city, const proto::FindRefuges& request) {
  constexpr float default_radius = 50;
  constexpr int max_listed = 32;
  const Atlas& atlas = city.atlas();
  const Position near = checked_position(request.near());
  const float radius = request.radius() > 0 ? request.radius() : default_radius;
  const Refuge::Kind kind = request.shelter() ? Refuge::Kind::shelter : Refuge::Kind::cover;
  const auto threat = request.has_hidden_from()
                          ? std::optional(checked_position(request.hidden_from()).point)
                          : std::nullopt;
  proto::Refuges refuges;
  for (const Position position : atlas.refuges_near(near, radius, kind, threat, max_listed)) {
    proto::to_wire(position, *refuges.add_points());
  }
  return refuges;
}

}  // namespace throng::city
