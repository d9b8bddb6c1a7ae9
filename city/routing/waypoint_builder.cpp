#include "city/routing/waypoint_builder.h"

namespace throng::city {
namespace {

/// Waypoints and their widths keep this many metres from walls.
constexpr float wall_gap = 0.3F;
/// A leg keeps at least this many metres from a corner.
constexpr float corner_gap = 0.2F;
/// The width on each side of a turn in the open. More would send people on wide detours.
constexpr float max_width = 2.2F;
/// People use the whole width up to a wall that is closer than this.
constexpr float max_corridor_width = 8;
constexpr float max_width_at_door = 0.4F;
constexpr float max_width_in_place = 4;
/// A point this close to a cost border may lie on either side of it.
constexpr float cost_border_tolerance = 0.05F;

/// The distance along a ray from a point inside a shape to the boundary, capped at `limit`.
float distance_to_boundary(const Shape& shape, Vec2 from, Vec2 direction, float limit) {
  const Segment ray{from, from + direction * limit};
  float fraction = 1;
  shape.for_each_edge([&](const Segment& edge) {
    fraction = std::min(fraction, ray.intersection(edge).value_or(1));
  });
  return fraction * limit;
}

}  // namespace

bool WaypointBuilder::is_straight(const Segment& line, Level level) const {
  return cache_.straight_lines.get_or_compute({line.from, line.to}, level, [&] {
    const Vec2 overhang = line.direction() * cost_border_tolerance;
    return atlas_.walls(level).is_clear(line, corner_gap) &&
           weights_.cost_borders(level).is_clear({line.from - overhang, line.to + overhang});
  });
}

std::optional<Vec2> WaypointBuilder::straight_entry_point(const Place& place, Position from) const {
  if (from.level != place.position.level) return std::nullopt;
  if (place.contains(from)) return from.point;
  const Segment edge = place.shape.edge_nearest_to(from.point);
  const float margin = std::min(wall_gap / edge.length(), 0.5F);
  const Vec2 on_edge =
      edge.at(std::clamp(edge.fraction_nearest_to(from.point), margin, 1 - margin));
  const Vec2 inside =
      atlas_.walls(from.level)
          .push_from_walls(on_edge + left_of(edge.direction()) * wall_gap, wall_gap);
  if (!place.shape.contains(inside) || !is_straight({from.point, inside}, from.level))
    return std::nullopt;
  return inside;
}

Vec2 WaypointBuilder::offset_turn(Vec2 before, Position turn, Vec2 after) const {
  const WallGrid& walls = atlas_.walls(turn.level);
  Vec2 point = turn.point;
  if (weights_.cost_borders(turn.level).clearance(point) < cost_border_tolerance) {
    // A turn around expensive ground has that ground on its inside, so the point moves outwards.
    const Vec2 outwards = unit(point - before) + unit(point - after);
    const Vec2 moved = point + unit(outwards) * wall_gap;
    if (length(outwards) > 0.02F && walls.is_clear({point, moved}, corner_gap)) point = moved;
  }
  return walls.push_from_walls(point, wall_gap);
}

// A graph path passes through a fixed node at each tile border, and most of those turns are
// needless. The limit on a leg's length keeps the running time linear.
std::vector<WaypointBuilder::Turn> WaypointBuilder::without_needless_turns(
    const std::vector<Position>& path) const {
  constexpr float max_leg_length = 110;
  std::vector<Turn> kept{{path.front()}};
  bool is_checked = false;
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    const Segment shortcut{kept.back().position.point, path[i + 1].point};
    const bool is_joint = path[i].level != path[i + 1].level;
    if (!is_joint && distance(path[i].point, shortcut.from) < corner_gap / 2) {
      is_checked = false;
    } else if (!is_joint && shortcut.length() <= max_leg_length &&
               is_straight(shortcut, path[i].level)) {
      is_checked = true;
    } else {
      kept.push_back({path[i], std::exchange(is_checked, false)});
    }
  }
  kept.push_back({path.back(), is_checked});
  return kept;
}

// The navmesh outline is simplified, so a leg on it can cut a sharp corner of the exact walls.
void WaypointBuilder::add_leg(Route& route, Position to, int detours_left) const {
  const WallGrid& walls = atlas_.walls(to.level);
  const Segment leg{route.waypoints.back().point, to.point};
  const auto find = [&] { return walls.corner_cut_by(leg); };
  std::optional<Vec2> corner;
  if (detours_left > 0)
    corner = cache_.cut_corners.get_or_compute({leg.from, leg.to}, to.level, find);
  if (corner) {
    const Vec2 left = left_of(leg.direction());
    const Vec2 outwards = dot(*corner - leg.from, left) > 0 ? left : -left;
    const Position around{walls.push_from_walls(*corner + outwards * (wall_gap / 2), wall_gap),
                          to.level};
    if (atlas_.city().is_walkable(around)) {
      add_leg(route, around, detours_left - 1);
      return add_leg(route, to, detours_left - 1);
    }
  }
  route.waypoints.push_back({to.point, to.level});
}

float WaypointBuilder::width_beside(const Route& route, std::size_t index, Vec2 side) const {
  const Waypoint& waypoint = route.waypoints[index];
  float width = max_corridor_width;
  if (index + 1 == route.waypoints.size()) {
    width = route.entrance || !route.place
                ? max_width_at_door + wall_gap
                : distance_to_boundary(atlas_.city().places[route.place].shape, waypoint.point,
                                       side, max_width_in_place);
  } else if (route.changes_level_at(index)) {
    width =
        atlas_.walls(route.waypoints[index + 1].level).free_distance(waypoint.point, side, width);
  }
  width = atlas_.walls(waypoint.level).free_distance(waypoint.point, side, width);
  width = weights_.cost_borders(waypoint.level).free_distance(waypoint.point, side, width);
  width = width >= max_corridor_width ? max_width : std::max(width - wall_gap, 0.0F);
  if (index + 1 == route.waypoints.size() || route.changes_level_at(index)) return width;

  // Before a doorway, the inside of a turn can run along the wall into a dead end.
  constexpr float look_ahead = 3;
  const Vec2 next = route.waypoints[index + 1].point;
  const auto can_continue = [&](Vec2 end) {
    return atlas_.walls(waypoint.level)
        .is_clear({end, end + unit(next - end) * std::min(look_ahead, distance(end, next))});
  };
  while (width > 2 * wall_gap && dot(next - waypoint.point, side) > 0 &&
         !can_continue(waypoint.point + side * width)) {
    width *= 0.6F;
  }
  return width;
}

Route WaypointBuilder::make_route(std::vector<Position> path, PlaceId place,
                                  EntranceId entrance) const {
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    Position& turn = path[i];
    if (turn.level != path[i + 1].level) continue;  // Joints must not move.
    const Vec2 before = path[i - 1].point;
    const Vec2 after = path[i + 1].point;
    turn.point = cache_.offset_turns.get_or_compute(
        {before, turn.point, after}, turn.level, [&] { return offset_turn(before, turn, after); });
  }
  std::vector<Turn> turns = without_needless_turns(path);
  if (place && !entrance) {
    Position& end = turns.back().position;
    const Position last_turn{turns[turns.size() - 2].position.point, end.level};
    end.point = straight_entry_point(atlas_.city().places[place], last_turn).value_or(end.point);
  }

  Route route{.place = place, .entrance = entrance};
  route.waypoints.reserve(turns.size());
  route.waypoints.push_back({path.front().point, path.front().level});
  for (const Turn& turn : std::span(turns).subspan(1)) {
    constexpr int max_detours = 3;
    add_leg(route, turn.position, turn.is_checked ? 0 : max_detours);
  }
  for (std::size_t index = 1; index < route.waypoints.size(); ++index) {
    const auto measure = [&] {
      const Vec2 right = right_of(route.forward_at(index));
      return std::pair{width_beside(route, index, -right), width_beside(route, index, right)};
    };
    Waypoint& turn = route.waypoints[index];
    const bool is_last = index + 1 == route.waypoints.size();
    const bool is_joint = !is_last && route.changes_level_at(index);
    const Vec2 before = route.waypoints[index - 1].point;
    std::tie(turn.width_left, turn.width_right) =
        is_last || is_joint
            ? measure()
            : cache_.widths.get_or_compute({before, turn.point, route.waypoints[index + 1].point},
                                           turn.level, measure);
    if (is_joint && std::ranges::count(atlas_.shafts(), turn.point, &Shaft::point) > 0)
      turn = {turn.point, turn.level, 0, 0, true};
  }
  return route;
}

std::vector<AreaId> surfaces_of(const Route& route, const Atlas& atlas) {
  constexpr float spacing = 1;
  std::vector<AreaId> surfaces;
  for (std::size_t i = 1; i < route.waypoints.size(); ++i) {
    for_each_sample(route.leg_to(i), spacing, [&](Vec2 point) {
      const AreaId area = atlas.area_at({point, route.waypoints[i].level});
      if (area != whole_city && (surfaces.empty() || surfaces.back() != area))
        surfaces.push_back(area);
    });
  }
  return surfaces;
}

}  // namespace throng::city
