#include "city/compile/place_access.h"

#include "city/region.h"

namespace throng::city {
namespace {

constexpr float elbow_room = 0.3F;

}  // namespace

AccessFinder::AccessFinder(City& city, const Navmesh& navmesh, ImportReport& report)
    : city_(city), navmesh_(navmesh), report_(report), query_(navmesh), walls_(city.walls) {}

std::optional<Access> AccessFinder::access_at(Vec2 point) {
  if (!city_.is_walkable(point) || walls_.clearance(point) < 0.75F * elbow_room)
    return std::nullopt;
  for (const Foothold& foothold : query_.footholds_near(point, elbow_room)) {
    const NetworkId network = navmesh_.network_of(foothold.footing);
    if (network && walls_.is_clear({point, foothold.point})) return Access{point, network, {}};
  }
  return std::nullopt;
}

void AccessFinder::add_entrances(std::span<const Door> doors) {
  struct Candidate {
    const Door* door;
    Access access;

    /// A door on a courtyard that is cut off must not stand in for one on the street.
    auto rank() const { return std::pair{access.network, door->is_fallback}; }
  };
  std::map<AreaId, std::vector<Candidate>> by_building;
  for (const Door& door : doors) {
    const auto access = access_at(walls_.step_back(door.entrance.doorstep, elbow_room));
    if (access) by_building[door.entrance.building].push_back({&door, *access});
  }

  for (const auto& [building, candidates] : by_building) {
    const auto best =
        std::min_element(candidates.begin(), candidates.end(),
                         [](const auto& a, const auto& b) { return a.rank() < b.rank(); });
    for (Candidate candidate : candidates) {
      if (candidate.rank() != best->rank()) continue;
      Entrance entrance = candidate.door->entrance;
      entrance.doorstep = candidate.access.point;
      candidate.access.entrance = city_.entrances.add(entrance);
      entrances_by_building_[building].push_back(candidate.access);
    }
  }
}

std::vector<Access> AccessFinder::accesses_in(const Place& place) {
  constexpr float probe_spacing = 0.8F;
  constexpr float access_spacing = 3;
  std::vector<Access> accesses;
  const auto probe = [&](Vec2 point) {
    const bool is_crowded = !accesses.empty() &&
                            distance(accesses.back().point, point) < access_spacing &&
                            walls_.is_clear({accesses.back().point, point});
    if (is_crowded || !place.shape.contains(point)) return;
    if (const auto access = access_at(point)) accesses.push_back(*access);
  };

  Region(place.shape).grown(-elbow_room).shape().for_each_edge([&](const Segment& edge) {
    for_each_sample(edge, probe_spacing, probe);
  });
  probe(place.position);
  if (accesses.empty()) {
    // The place is a sliver, or its boundary lies beyond the ground all the way round.
    const float radius = length(place.shape.bounds().size());
    for (const Foothold& foothold : query_.footholds_near(place.position, radius)) {
      probe(walls_.step_back(foothold.point, elbow_room));
    }
  }
  return accesses;
}

void AccessFinder::move_to_nearest_ground(Place& place) {
  constexpr float farthest = 30;
  constexpr float gathering_radius = 3;
  for (const Foothold& foothold : query_.footholds_near(place.position, farthest)) {
    if (const auto access = access_at(walls_.step_back(foothold.point, 2 * elbow_room))) {
      place.position = access->point;
      place.shape = Shape::disc(access->point, gathering_radius);
      place.accesses = {*access};
      return;
    }
  }
}

void AccessFinder::add_place(Site site) {
  Place& place = site.place;
  if (site.building) {
    place.accesses = entrances_by_building_[site.building];
  } else if (site.form == Site::Form::open_area) {
    place.accesses = accesses_in(place);
  } else {
    move_to_nearest_ground(place);
  }

  if (site.form == Site::Form::in_building && !place.accesses.empty()) {
    const auto nearer = [&](const Access& a, const Access& b) {
      return distance(a.point, place.position) < distance(b.point, place.position);
    };
    place.accesses = {*std::min_element(place.accesses.begin(), place.accesses.end(), nearer)};
  }
  for (const Access& access : place.accesses) {
    if (!site.is_shop || !access.entrance) continue;
    PlaceId& shop = city_.entrances[access.entrance].shop;
    if (!shop) shop = PlaceId::at(city_.places.size());
  }
  if (place.accesses.empty()) ++report_.left_out["places that cannot be reached on foot"];
  city_.places.add(std::move(place));
}

void AccessFinder::add_street_spots(std::span<const Vec2> points) {
  for (const Vec2 point : points) {
    if (const auto access = access_at(point))
      city_.street_spots.push_back({point, access->network});
  }
}

}  // namespace throng::city
