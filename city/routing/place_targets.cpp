#include "city/routing/place_targets.h"

#include <set>
#include <utility>

namespace throng::city {
namespace {

constexpr float target_snap_radius = 0.35F;

}  // namespace

std::optional<NavPoint> nav_point_in_sight(Position at, float radius, const Atlas& atlas,
                                           NavmeshQuery& query) {
  const std::vector<NavPoint> near = query.nav_points_near(at, radius);
  // The first pass avoids gaps that are too narrow for a body.
  for (const float margin : {0.18F, 0.0F}) {
    for (const NavPoint& nav_point : near) {
      if (atlas.walls(at.level).is_clear({at.point, nav_point.point}, margin)) return nav_point;
    }
  }
  return std::nullopt;
}

PlaceTargets::PlaceTargets(const Atlas& atlas, const Navmesh& navmesh)
    : atlas_(atlas), navmesh_(navmesh), renumberings_(atlas.place_renumberings()) {
  update({});
}

void PlaceTargets::update(std::span<const TileId> rebuilt) {
  const City& city = atlas_.city();
  if (std::exchange(renumberings_, atlas_.place_renumberings()) != atlas_.place_renumberings()) {
    targets_.resize(0);
    places_on_.resize(0);
  }
  places_on_.resize(city.tiles.size());

  NavmeshQuery query(navmesh_);
  std::set<PlaceId> moved;
  for (const TileId tile : rebuilt) {
    moved.insert(places_on_[tile].begin(), places_on_[tile].end());
  }
  for (const PlaceId id : moved) {
    locate(id, query);
  }
  while (targets_.size() < city.places.size()) {
    const PlaceId id = targets_.add({});
    locate(id, query);
    const Place& place = city.places[id];
    for (const AccessPoint& access : place.access_points) {
      const Box box = Box::around(access.point, target_snap_radius);
      for (const TileId tile : city.tiles_over(box, place.position.level)) {
        std::vector<PlaceId>& places = places_on_[tile];
        if (places.empty() || places.back() != id) places.push_back(id);
      }
    }
  }
}

void PlaceTargets::locate(PlaceId id, NavmeshQuery& query) {
  const Place& place = atlas_.city().places[id];
  targets_[id].clear();
  for (const AccessPoint& access : place.access_points) {
    const Position at{access.point, place.position.level};
    if (atlas_.overlay().has(CityEdit::Kind::obstacle, at)) continue;
    if (const auto nav_point = nav_point_in_sight(at, target_snap_radius, atlas_, query))
      targets_[id].push_back({*nav_point, access.point, id, access.entrance});
  }
}

void PlaceTargets::append_open(PlaceId place, std::vector<Target>& targets) const {
  for (const Target& target : targets_[place]) {
    if (!atlas_.overlay().is_closed(target.entrance)) targets.push_back(target);
  }
}

}  // namespace throng::city
