#include "city/routing/unblocked_city.h"

#include "city/mesh/builder/navmesh_builder.h"
#include "city/routing/place_targets.h"

namespace throng::city {
namespace {

Navmesh with_placed_buildings(Navmesh navmesh, const Atlas& atlas) {
  Overlay buildings;
  for (const CityEdit& edit : atlas.overlay().edits()) {
    if (edit.placed_building) buildings.apply({edit});
  }
  for (const TileId id : atlas.city().tiles.ids()) {
    const Tile& tile = atlas.city().tiles[id];
    if (is_edited(tile, buildings)) navmesh.replace(id, build_navmesh(tile, atlas, buildings));
  }
  return navmesh;
}

}  // namespace

UnblockedCity::UnblockedCity(const Atlas& atlas, Navmesh compiled, std::span<const Shaft> shafts)
    : navmesh_(with_placed_buildings(std::move(compiled), atlas)), graph_(navmesh_, shafts) {}

std::optional<PolygonRef> UnblockedCity::polygon_at(Position start) const {
  NavmeshQuery mesh(navmesh_);
  for (const float radius : {start_tolerance, point_tolerance}) {
    const std::vector<NavPoint> near = mesh.nav_points_near(start, radius);
    if (!near.empty()) return near.front().polygon_ref;
  }
  return std::nullopt;
}

bool UnblockedCity::has_route(const RouteQuery& query, std::span<const PlaceId> goals,
                              const GroundCosts& costs) const {
  const std::optional<PolygonRef> start = polygon_at(query.from);
  if (!start || query.accepts_nearest) return start.has_value();
  const Reachability& parts = reachability(costs);
  NavmeshQuery mesh(navmesh_);
  const auto leads_to = [&](Position point, float radius) {
    for (const NavPoint& end : mesh.nav_points_near(point, radius)) {
      if (graph_.are_joined(end.polygon_ref, *start))
        return parts.leads_to(*start, end.polygon_ref);
    }
    return false;
  };
  if (query.point) return leads_to(*query.point, point_tolerance);
  return std::ranges::any_of(goals, [&](PlaceId id) {
    const Place& place = navmesh_.city().places[id];
    return std::ranges::any_of(place.access_points, [&](const AccessPoint& access) {
      return leads_to({access.point, place.position.level}, target_snap_radius);
    });
  });
}

const Reachability& UnblockedCity::reachability(const GroundCosts& costs) const {
  const std::scoped_lock lock(mutex_);
  return by_profile_.try_emplace(&costs, navmesh_, graph_, costs).first->second;
}

}  // namespace throng::city
