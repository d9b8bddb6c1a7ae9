#include "city/routing/escape.h"

namespace throng::city {
namespace {

using Directions = decltype(EscapeTargets::by_direction);

/// The number of the eighth of a circle that holds the direction.
std::size_t octant_of(Vec2 direction) {
  return (direction.x < 0 ? 4 : 0) + (direction.y < 0 ? 2 : 0) +
         (std::abs(direction.x) < std::abs(direction.y) ? 1 : 0);
}

bool has_any(const Directions& directions) {
  return !std::ranges::all_of(directions, std::ranges::empty);
}

/// Where a line leaves a circle on its way to its end, if it does.
std::optional<Vec2> exit_from_circle(const Segment& line, Vec2 centre, float radius) {
  if (line.distance_to(centre) >= radius || distance(line.to, centre) < radius) return std::nullopt;
  const Vec2 along = line.direction();
  const float half_chord =
      std::sqrt(std::max(square(radius) - square(cross(along, centre - line.from)), 0.0F));
  return line.from + along * (dot(centre - line.from, along) + half_chord);
}

/// Moves a point of the polygon's outline inwards, off any wall or closed ground.
Target target_in(const NavPolygon& polygon, PolygonRef polygon_ref, Vec2 on_outline) {
  constexpr float inset = 0.5F;
  Vec2 inwards;
  for (const NavPolygon::Edge& edge : polygon.edges) {
    inwards += (edge.line.to - on_outline) / static_cast<float>(polygon.edges.size());
  }
  const Vec2 point = on_outline + unit(inwards) * std::min(inset, length(inwards));
  return {{point, polygon_ref}, point, {}, {}};
}

// Every way to safety crosses the circle round the danger, so no tile beyond it matters.
EscapeTargets escape_targets_of(const Navmesh& navmesh, const Reachability& reachability,
                                PolygonRef start, const Danger& danger) {
  const bool starts_closed = reachability.is_forbidden(navmesh.tags_at(start));
  const float radius = danger.safe_distance + 1;
  Directions safe;
  Directions safe_but_closed;
  Directions farthest;
  std::array<float, std::tuple_size_v<Directions>> reaches{};
  const auto add = [&](const NavPolygon& polygon, PolygonRef polygon_ref) {
    const bool is_closed = reachability.is_forbidden(polygon.tags);
    Directions& exits = is_closed ? safe_but_closed : safe;
    for (const NavPolygon::Edge& edge : polygon.edges) {
      for (const Segment& line : {edge.line, Segment{edge.line.to, edge.line.from}}) {
        if (const auto exit = exit_from_circle(line, danger.centre, radius))
          exits.at(octant_of(*exit - danger.centre))
              .push_back(target_in(polygon, polygon_ref, *exit));
      }
      const Vec2 away = edge.line.to - danger.centre;
      // Closed ground may reach beyond the circle, and is best left at its far end.
      if (starts_closed && !is_closed && length(away) > radius)
        safe.at(octant_of(away)).push_back(target_in(polygon, polygon_ref, edge.line.to));
      if (length(away) <= reaches.at(octant_of(away))) continue;
      reaches.at(octant_of(away)) = length(away);
      farthest.at(octant_of(away)) = {target_in(polygon, polygon_ref, edge.line.to)};
    }
  };
  for (const TileId tile : navmesh.city().tiles.ids()) {
    const Box bounds = navmesh.city().tiles[tile].key.bounds();
    if (distance(bounds.nearest_to(danger.centre), danger.centre) > radius) continue;
    PolygonRef polygon_ref{tile};
    for (const NavPolygon& polygon : navmesh.polygons_of(tile)) {
      if (reachability.leads_to(start, polygon_ref)) add(polygon, polygon_ref);
      ++polygon_ref.polygon;
    }
  }
  const bool has_safe_ground = has_any(safe) || has_any(safe_but_closed);
  return {has_safe_ground ? std::move(safe) : std::move(farthest), std::move(safe_but_closed),
          std::min(std::ranges::max(reaches), danger.safe_distance)};
}

/// How much nearer to the danger the route comes than its start, from 0 to 1 for right past it.
float approach_of(const Route& route, const Danger& danger) {
  // For somebody who is this close already, no direction is much worse than another.
  constexpr float close_by = 5;
  const float at_start = distance(route.waypoints.front().point, danger.centre);
  float nearest = at_start;
  for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg) {
    nearest = std::min(nearest, route.leg_to(leg).distance_to(danger.centre));
  }
  return (at_start - nearest) / std::max(at_start, close_by);
}

}  // namespace

const EscapeTargets& EscapeTargetCache::find(const Navmesh& navmesh,
                                             const Reachability& reachability, PolygonRef start,
                                             const Danger& danger) {
  constexpr std::size_t max_known = 64;
  const Reachability::Part part = reachability.part_of(start);
  const std::tuple key{&reachability, part, danger.centre.x, danger.centre.y, danger.safe_distance};
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  if (known_.size() == max_known) known_.clear();
  return known_[key] = escape_targets_of(navmesh, reachability, start, danger);
}

bool is_direct_escape(const Route& route, const Danger& danger) {
  constexpr float slack = 2;
  constexpr float max_approach = 0.25F;
  const Segment line{route.waypoints.front().point, route.waypoints.back().point};
  return distance(line.to, danger.centre) >= danger.safe_distance - slack &&
         route.length() <= 2 * line.length() + slack && approach_of(route, danger) <= max_approach;
}

std::optional<Route> best_escape(
    Vec2 from, const Danger& danger, const EscapeTargets& targets,
    const std::function<std::optional<Route>(std::span<const Target>)>& search) {
  // Costs are in metres of running. Each metre short of safety counts ten.
  constexpr float shortfall_weight = 10;
  const auto shortfall_at = [&](Vec2 end) {
    return shortfall_weight * std::max(danger.safe_distance - distance(end, danger.centre), 0.0F);
  };
  const bool can_be_safe = targets.reach >= danger.safe_distance;
  // The cost of a route right past the danger. It is worth that only if it reaches safety.
  const float passing_cost = 2 * shortfall_weight * danger.safe_distance;
  constexpr float closed_end_cost = 100;

  std::multimap<float, std::pair<std::span<const Target>, float>> by_least_cost;
  const auto add = [&](const Directions& directions, float extra_cost) {
    for (const std::vector<Target>& some : directions) {
      float least = infinity;
      for (const Target& target : some) {
        least = std::min(least, distance(from, target.point) + shortfall_at(target.point));
      }
      if (!some.empty()) by_least_cost.insert({least + extra_cost, {some, extra_cost}});
    }
  };
  add(targets.by_direction, 0);
  add(targets.on_closed_ground, closed_end_cost);
  std::optional<Route> best;
  float best_cost = can_be_safe ? infinity : shortfall_at(from);
  for (const auto& [least, choice] : by_least_cost) {
    const auto [some, extra_cost] = choice;
    if (least >= best_cost) break;
    std::optional<Route> route = search(some);
    if (!route) continue;
    const float approach = approach_of(*route, danger);
    const float cost = extra_cost + route->length() + shortfall_at(route->waypoints.back().point) +
                       passing_cost * approach * square(approach);
    if (cost >= best_cost) continue;
    best_cost = cost;
    best = std::move(route);
  }
  return best;
}

}  // namespace throng::city
