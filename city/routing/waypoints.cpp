#include "city/routing/waypoints.h"

namespace throng::city {
namespace {

/// How far waypoints and their room keep from walls.
constexpr float wall_gap = 0.3F;
/// How near a leg may pass a corner.
constexpr float corner_gap = 0.2F;
/// The room at a turn, on each side. More would send people on wide detours across squares.
constexpr float most_room = 2.2F;
/// Up to this, people use the whole width between two walls.
constexpr float widest_corridor = 8;
constexpr float most_room_at_a_door = 0.4F;
constexpr float most_room_in_a_place = 4;

/// How far one can go from a point inside a shape and stay inside.
float room_inside(const Shape& shape, Vec2 from, Vec2 direction, float limit) {
  const Segment ray{from, from + direction * limit};
  float share = 1;
  shape.for_each_edge(
      [&](const Segment& edge) { share = std::min(share, ray.crossing(edge).value_or(1)); });
  return share * limit;
}

}  // namespace

bool WaypointMaker::is_straight(const Segment& line) const {
  return atlas_.walls().is_clear(line, corner_gap) &&
         (atlas_.city().verges.empty() || verges_.is_clear(line));
}

std::optional<Vec2> WaypointMaker::straight_way_into(const Place& place, Vec2 from) const {
  if (place.shape.contains(from)) return from;
  const Segment edge = place.shape.edge_nearest_to(from);
  const float margin = std::min(wall_gap / edge.length(), 0.5F);
  const Vec2 on_edge = edge.at(std::clamp(edge.share_nearest_to(from), margin, 1 - margin));
  const Vec2 inside =
      atlas_.walls().step_back(on_edge + left_of(edge.direction()) * wall_gap, wall_gap);
  if (!place.shape.contains(inside) || !is_straight({from, inside})) return std::nullopt;
  return inside;
}

// A path over the graph passes through a fixed node at each tile border, and most of those turns
// serve no purpose. The limit on a leg's length keeps the cost linear.
Line WaypointMaker::without_needless_turns(const Line& path) const {
  constexpr float longest_leg = 150;
  Line kept{path.front()};
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    const Segment shortcut{kept.back(), path[i + 1]};
    const bool is_repeat = distance(path[i], kept.back()) < corner_gap / 2;
    if (!is_repeat && (shortcut.length() > longest_leg || !is_straight(shortcut)))
      kept.push_back(path[i]);
  }
  kept.push_back(path.back());
  return kept;
}

// The navmesh's outline is simplified, so a leg on it can clip a sharp corner of the exact walls.
void WaypointMaker::add_leg(Route& route, Vec2 to, int detours_left) const {
  const Segment leg{route.waypoints.back().point, to};
  const auto corner = detours_left > 0 ? atlas_.walls().corner_cut_by(leg) : std::nullopt;
  if (corner) {
    const Vec2 left = left_of(leg.direction());
    const Vec2 outwards = dot(*corner - leg.from, left) > 0 ? left : -left;
    const Vec2 around = atlas_.walls().step_back(*corner + outwards * (wall_gap / 2), wall_gap);
    if (atlas_.city().is_walkable(around)) {
      add_leg(route, around, detours_left - 1);
      return add_leg(route, to, detours_left - 1);
    }
  }
  route.waypoints.push_back({to});
}

void WaypointMaker::measure_room(Route& route) const {
  const std::size_t last = route.waypoints.size() - 1;
  for (std::size_t index = 1; index <= last; ++index) {
    Waypoint& waypoint = route.waypoints[index];
    const auto room_towards = [&](Vec2 side) {
      float room = widest_corridor;
      if (index == last) {
        const Shape& shape = atlas_.city().places[route.place].shape;
        room = route.entrance ? most_room_at_a_door + wall_gap
                              : room_inside(shape, waypoint.point, side, most_room_in_a_place);
      }
      room = verges_.free_distance(waypoint.point, side,
                                   atlas_.walls().free_distance(waypoint.point, side, room));
      return room >= widest_corridor ? most_room : std::max(room - wall_gap, 0.0F);
    };
    const Vec2 right = right_of(route.forward_at(index));
    waypoint.room_left = room_towards(-right);
    waypoint.room_right = room_towards(right);
  }
}

Route WaypointMaker::make_route(Line path, PlaceId place, EntranceId entrance) const {
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    path[i] = atlas_.walls().step_back(path[i], wall_gap);
  }
  path = without_needless_turns(path);
  if (!entrance) {
    const Vec2 last_turn = path[path.size() - 2];
    path.back() = straight_way_into(atlas_.city().places[place], last_turn).value_or(path.back());
  }

  Route route{.place = place, .entrance = entrance};
  route.waypoints.reserve(path.size());
  route.waypoints.push_back({path.front()});
  for (const Vec2 point : std::span(path).subspan(1)) {
    constexpr int most_detours = 3;
    add_leg(route, point, most_detours);
  }
  measure_room(route);
  return route;
}

std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas) {
  constexpr float spacing = 1;
  std::vector<AreaId> surfaces;
  for (std::size_t i = 1; i < route.waypoints.size(); ++i) {
    for_each_sample({route.waypoints[i - 1].point, route.waypoints[i].point}, spacing,
                    [&](Vec2 point) {
                      const AreaId area = atlas.area_at(point);
                      if (area != whole_city && (surfaces.empty() || surfaces.back() != area))
                        surfaces.push_back(area);
                    });
  }
  return surfaces;
}

}  // namespace throng::city
