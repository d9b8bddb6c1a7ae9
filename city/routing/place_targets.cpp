#include "city/routing/place_targets.h"

#include <set>
#include <utility>

namespace throng::city {
namespace {

/// A route ends at most this far from an access point on which an object stands.
constexpr float max_target_shift = 4;

/// The nearest ground beside the objects on an access point, and in the place if it is outdoors.
std::optional<NavPoint> nav_point_beside_objects(const Place& place, const AccessPoint& access,
                                                 const Atlas& atlas, NavmeshQuery& query) {
  const Position at{access.point, place.position.level};
  const Box close = Box::around(at.point, 2 * target_snap_radius);
  const auto is_object = [&](const CityEdit& edit, const Patch& patch) {
    return edit.object && touches(patch.shape, close);
  };
  if (!atlas.overlay().any_patch_in(close, at.level, is_object)) return std::nullopt;
  for (const NavPoint& nav_point : query.nav_points_near(at, max_target_shift)) {
    if ((access.entrance || place.contains({nav_point.point, at.level})) &&
        atlas.walls(at.level).is_clear({at.point, nav_point.point}))
      return nav_point;
  }
  return std::nullopt;
}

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
      const Box box = Box::around(access.point, max_target_shift);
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
    const auto nav_point = atlas_.overlay().has(CityEdit::Kind::obstacle, at)
                               ? std::nullopt
                               : nav_point_in_sight(at, target_snap_radius, atlas_, query);
    if (nav_point) {
      targets_[id].push_back({*nav_point, access.point, id, access.entrance});
    } else if (const auto beside = nav_point_beside_objects(place, access, atlas_, query)) {
      targets_[id].push_back({*beside, beside->point, id, access.entrance});
    }
  }
}

void PlaceTargets::append_open(PlaceId place, bool has_key, std::vector<Target>& targets) const {
  for (const Target& target : targets_[place]) {
    if (!atlas_.overlay().is_closed(target.entrance, has_key)) targets.push_back(target);
  }
}

}  // namespace throng::city
