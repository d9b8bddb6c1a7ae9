#include "city/routing/way_onto_navmesh.h"

#include <set>

#include "city/mesh/builder/gaps.h"
#include "city/routing/place_targets.h"

namespace throng::city {
namespace {

/// Searches outwards on a lattice, through obstacles that hold the start but through no wall.
std::optional<WayOntoNavmesh> search_lattice(Position start, const Atlas& atlas,
                                             const auto& end_near) {
  // Some points fall on a way of 0.5 m at any angle, and the search covers 1.6 hectares.
  constexpr float spacing = 0.25F;
  constexpr std::size_t max_points = 1 << 18;
  constexpr float corner_margin = 0.1F;
  struct Visit {
    int column = 0;
    int row = 0;
    std::size_t previous = 0;
  };
  const auto point_of = [&](const Visit& visit) {
    return start.point +
           Vec2{static_cast<float>(visit.column), static_cast<float>(visit.row)} * spacing;
  };
  const WallGrid& walls = atlas.walls(start.level);
  std::vector<Visit> visits(1);
  std::set<std::pair<int, int>> seen{{0, 0}};
  for (std::size_t index = 0; index < std::min(visits.size(), max_points); ++index) {
    const Visit here = visits[index];
    if (const std::optional<NavPoint> end = end_near(point_of(here))) {
      WayOntoNavmesh way{*end, {}};
      for (std::size_t back = index; back != 0; back = visits[back].previous) {
        way.turns.push_back(point_of(visits[back]));
      }
      std::ranges::reverse(way.turns);
      return way;
    }
    for (const auto& [east, north] : {std::pair{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
      const Visit next{here.column + east, here.row + north, index};
      if (seen.contains({next.column, next.row}) ||
          !walls.is_clear({point_of(here), point_of(next)}, index == 0 ? 0 : corner_margin))
        continue;
      seen.insert({next.column, next.row});
      visits.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<WayOntoNavmesh> find_way_onto_navmesh(Position at, const Atlas& atlas,
                                                    const WalkGraph& graph, NavmeshQuery& query) {
  constexpr float max_pocket_area = 10;
  constexpr float max_speck_area = 0.25F;
  const auto area_at = [&](const NavPoint& point) {
    return graph.networks()[graph.network_of(point.polygon_ref)].area;
  };
  const auto is_in_pocket = [&](const NavPoint& point) { return area_at(point) < max_pocket_area; };
  const auto is_covered = [&](Vec2 point) {
    return atlas.overlay().has(CityEdit::Kind::obstacle, {point, at.level});
  };
  std::optional<NavPoint> nearest = nav_point_in_sight(at, start_tolerance, atlas, query);
  if (!nearest && !atlas.city().is_walkable(at)) return std::nullopt;
  for (const float radius : {8.0F, 64.0F}) {
    if (!nearest) nearest = nav_point_in_sight(at, radius, atlas, query);
  }
  if (nearest && area_at(*nearest) < max_speck_area) {
    // The tip of a sharp corner can hold a speck of navmesh that its cells do not join to the rest.
    for (const NavPoint& other : query.nav_points_near(at, point_tolerance)) {
      if (area_at(other) >= max_speck_area &&
          atlas.walls(at.level).is_clear({at.point, other.point}, min_passable_width / 2))
        return WayOntoNavmesh{other, {}};
    }
  }
  if (nearest && !(is_in_pocket(*nearest) && is_covered(at.point)))
    return WayOntoNavmesh{*nearest, {}};

  auto way = search_lattice(at, atlas, [&](Vec2 point) -> std::optional<NavPoint> {
    if (is_covered(point)) return std::nullopt;
    const auto end = nav_point_in_sight({point, at.level}, target_snap_radius, atlas, query);
    return end && !is_in_pocket(*end) ? end : std::nullopt;
  });
  if (!way && nearest) way = WayOntoNavmesh{*nearest, {}};
  return way;
}

}  // namespace throng::city
