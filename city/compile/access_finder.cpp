#include "city/compile/access_finder.h"

#include <fmt/core.h>

#include "base/region/region.h"

namespace throng::city {
namespace {

constexpr float standing_clearance = 0.3F;
constexpr std::size_t max_named = 10;

bool adjoin(const Shape& a, const Shape& b) {
  constexpr float max_gap = 0.5F;
  return b.contains(a.rings.front().front()) ||
         a.any_edge([&](const Segment& edge) { return Patch{0, b}.is_near(edge, 0, max_gap); });
}

}  // namespace

AccessFinder::AccessFinder(const Atlas& ground, City& city, ImportReport& report,
                           std::vector<Segment> barriers)
    : ground_(ground), city_(city), report_(report), barriers_(std::move(barriers)) {
  // The walk graph is rebuilt, and may number its networks differently from the one that compiled
  // the city. So the ids that the city already has are looked up, at one point of each.
  std::map<NetworkId, Position> samples;
  for (const SpawnPoint& spawn : city.spawn_points) {
    samples.try_emplace(spawn.network, Position{spawn.point});
  }
  for (const Place& place : city.places) {
    for (const AccessPoint& access : place.access_points) {
      samples.try_emplace(access.network, Position{access.point, place.position.level});
    }
  }
  for (const NetworkId id : graph_.networks().ids()) {
    stored_ids_.add(id);
  }
  for (const auto& [stored, at] : samples) {
    if (const NetworkId rebuilt = network_at(at); rebuilt && stored_ids_.contains(stored))
      std::swap(stored_ids_[rebuilt], *std::ranges::find(stored_ids_, stored));
  }
}

/// Small disconnected networks are deliberate in an authored city, but only noise in a map.
bool AccessFinder::is_island(NetworkId network) const {
  constexpr float min_fraction = 0.03F;
  const NetworkId largest = graph_.networks()[network].largest_joined;
  return !city_.is_authored &&
         graph_.networks()[largest].area < min_fraction * graph_.networks()[{0}].area;
}

void AccessFinder::report_islands() {
  constexpr float min_reported_area = 20;
  std::size_t named = 0;
  for (const NetworkId id : graph_.networks().ids()) {
    const auto& [area, at, largest_joined] = graph_.networks()[id];
    if (id.value == 0 || area < min_reported_area) continue;
    if (largest_joined != id) {
      ++report_.found["parts of the ground with a way in or a way out, but not both"];
      continue;
    }
    if (is_island(id)) ++report_.left_out["islands of walkable ground"];
    if (++named > max_named) continue;
    const Origin& origin = city_.origin;
    auto near = fmt::format("x {:.0f}, y {:.0f}", origin.x + at.point.x, origin.y + at.point.y);
    if (origin.is_georeferenced) {
      const auto [lon, lat] = Projection(origin.lon_lat).to_lon_lat(at.point.x, at.point.y);
      near = fmt::format("lon {:.5f}, lat {:.5f}", lon, lat);
    }
    report_.notes.push_back(
        fmt::format("{:.0f} m² of ground on level {} near {} cannot be reached from the rest", area,
                    at.level, near));
  }
}

NetworkId AccessFinder::network_at(Position at) {
  if (!ground_.has_standing_room(at)) return {};
  for (const NavPoint& nav_point : query_.nav_points_near(at, standing_clearance)) {
    const NetworkId network = graph_.network_of(nav_point.polygon_ref);
    if (!is_island(network) && ground_.walls(at.level).is_clear({at.point, nav_point.point}))
      return network;
  }
  return {};
}

std::optional<AccessPoint> AccessFinder::access_at(Position at) {
  const NetworkId network = network_at(at);
  return network ? std::optional(AccessPoint{at.point, stored_ids_[network], {}}) : std::nullopt;
}

void AccessFinder::add_entrances(std::span<const DoorCandidate> doors) {
  struct Candidate {
    const DoorCandidate* door;
    AccessPoint access;

    /// The network ranks first, so that a door on a closed courtyard cannot displace a street door.
    auto rank() const { return std::pair{access.network, door->is_fallback}; }
  };
  std::map<SolidId, std::vector<Candidate>> by_building;
  for (const DoorCandidate& door : doors) {
    // In a narrow alley, the usual doorstep lies in the wall opposite.
    const Segment step{door.entrance.door, door.entrance.doorstep};
    for (const Vec2 point : {step.to, step.at(0.5F)}) {
      const auto access = access_at({ground_.walls().push_from_walls(point, standing_clearance)});
      if (!access) continue;
      by_building[door.entrance.building].push_back({&door, *access});
      break;
    }
  }

  for (const auto& [building, candidates] : by_building) {
    const auto best = std::ranges::min_element(candidates, {}, &Candidate::rank);
    for (Candidate candidate : candidates) {
      if (candidate.rank() != best->rank()) continue;
      Entrance entrance = candidate.door->entrance;
      entrance.doorstep = candidate.access.point;
      candidate.access.entrance = city_.entrances.add(entrance);
      entrances_by_building_[building].push_back(candidate.access);
      if (const OpeningHours& open = candidate.door->open; !open.is_always()) {
        city_.timed_closures.push_back({.open = open, .doors = {candidate.access.entrance}});
        timed_doors_.insert(candidate.access.entrance);
      }
    }
  }
  share_entrances();
}

/// A building with no entrance, such as a unit inside a mall, uses the entrances of a neighbour.
void AccessFinder::share_entrances() {
  constexpr int max_buildings_passed = 3;
  const BoxIndex index = BoxIndex::of(city_.solids, shape_bounds);
  for (int round = 0; round < max_buildings_passed; ++round) {
    std::map<SolidId, std::vector<AccessPoint>> shared;
    for (const SolidId id : city_.solids.ids()) {
      const Shape& shape = city_.solids[id].shape;
      if (entrances_by_building_.contains(id) || city_.is_authored) continue;
      for (const std::uint32_t other : index.overlapping(shape.bounds().grown(1))) {
        const auto host = entrances_by_building_.find({other});
        if (host == entrances_by_building_.end() || !adjoin(shape, city_.solids[{other}].shape))
          continue;
        shared[id] = host->second;
        ++report_.inferred["buildings that are entered through a neighbour"];
        break;
      }
    }
    entrances_by_building_.merge(shared);
  }
}

std::vector<AccessPoint> AccessFinder::access_points_in(const Place& place) {
  constexpr float probe_spacing = 0.8F;
  constexpr float access_spacing = 3;
  const WallGrid& walls = ground_.walls(place.position.level);
  std::vector<AccessPoint> access_points;
  const auto probe = [&](Vec2 point) {
    const bool is_crowded = !access_points.empty() &&
                            distance(access_points.back().point, point) < access_spacing &&
                            walls.is_clear({access_points.back().point, point});
    if (is_crowded || !place.shape.contains(point)) return;
    if (const auto access = access_at({point, place.position.level}))
      access_points.push_back(*access);
  };

  const Shape inset = Region(place.shape).grown(-standing_clearance).shape();
  inset.for_each_edge([&](const Segment& edge) { for_each_sample(edge, probe_spacing, probe); });
  probe(place.position.point);
  if (access_points.empty()) {
    // The place is a sliver, or its whole boundary lies off the walkable ground.
    for (const NavPoint& nav_point :
         query_.nav_points_near(place.position, length(place.shape.bounds().size()))) {
      probe(walls.push_from_walls(nav_point.point, standing_clearance));
    }
  }
  return access_points;
}

bool AccessFinder::move_to_nearest_ground(Place& place, Level level) {
  constexpr float gathering_radius = 3;
  for (const float farthest : {5.0F, 50.0F}) {
    for (const NavPoint& nav_point :
         query_.nav_points_near({place.position.point, level}, farthest)) {
      const auto access = access_at(
          {ground_.walls(level).push_from_walls(nav_point.point, 2 * standing_clearance), level});
      // A station or a stop is often mapped between its tracks, which are barriers.
      const bool may_be_beyond =
          (place.activities & mask_of(PlaceActivity::wait)) != 0 || level != ground_level;
      if (!access || (!may_be_beyond && barriers_.crosses({place.position.point, access->point})))
        continue;
      place.position = {access->point, level};
      place.shape = Shape::disc(access->point, gathering_radius);
      place.access_points = {*access};
      return true;
    }
  }
  return false;
}

void AccessFinder::add_place(Site site) {
  Place& place = site.place;
  if (site.building) {
    place.access_points = entrances_by_building_[site.building];
  } else if (site.form == Site::Form::open_area) {
    place.access_points = access_points_in(place);
  } else if (!move_to_nearest_ground(place, place.position.level)) {
    // An underground shop whose passages are not mapped is reached from the street above.
    move_to_nearest_ground(place, ground_level);
  }

  if (site.form == Site::Form::in_building && !place.access_points.empty()) {
    const auto separation = [&](const AccessPoint& access) {
      return distance(access.point, place.position.point);
    };
    // While the nearest entrance is closed, people take the next.
    std::vector<AccessPoint>& doors = place.access_points;
    std::ranges::stable_sort(doors, {}, separation);
    const auto last = std::ranges::find_if(
        doors, [&](const AccessPoint& access) { return !timed_doors_.contains(access.entrance); });
    if (last != doors.end()) doors.erase(last + 1, doors.end());
  }
  for (const AccessPoint& access : place.access_points) {
    if ((place.activities & mask_of(PlaceActivity::shop)) == 0 || !access.entrance) continue;
    PlaceId& shop = city_.entrances[access.entrance].shop;
    if (!shop) shop = PlaceId::at(city_.places.size());
  }
  if (place.access_points.empty()) ++report_.left_out["places that cannot be reached on foot"];
  if (place.access_points.empty() && !place.name.empty() && ++unreachable_named_ <= max_named)
    report_.notes.push_back(fmt::format("\"{}\" cannot be reached on foot", place.name));
  const PlaceId id = city_.places.add(std::move(place));
  if (!site.open.is_always()) city_.timed_closures.push_back({.open = site.open, .places = {id}});
}

void AccessFinder::add_spawn_points(std::span<const Vec2> points) {
  // People appear a few steps from the point, and must not land where there is no way back.
  constexpr float scatter = 5;
  for (const Vec2 point : points) {
    if (!ground_.one_way_lines_near(Box::around(point, scatter), ground_level).empty()) continue;
    if (const auto access = access_at({point}))
      city_.spawn_points.push_back({point, access->network});
  }
}

void AccessFinder::add_refuges(std::span<const Position> shelter_candidates) {
  /// Several distances are tried, because many buildings stand back from the walkable ground.
  constexpr std::array wall_offsets{0.45F, 1.5F, 3.0F, 5.0F};
  constexpr float corner_offset = 0.8F;
  constexpr float min_corner_sine = 0.5F;
  const auto add_cover = [&](Vec2 on_wall, Vec2 along, Level level) {
    for (const float metres : wall_offsets) {
      const Position at{on_wall + right_of(along) * metres, level};
      if (access_at(at)) return city_.refuges.push_back({Refuge::Kind::cover, at});
    }
  };
  for (const Solid& solid : city_.solids) {
    for (const Ring& ring : solid.shape.rings) {
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 corner = ring[(i + 1) % ring.size()];
        const Vec2 in = unit(corner - ring[i]);
        const Vec2 out = unit(ring[(i + 2) % ring.size()] - corner);
        if (cross(in, out) < min_corner_sine) continue;
        add_cover(corner - in * corner_offset, in, solid.level);
        add_cover(corner + out * corner_offset, out, solid.level);
      }
    }
  }
  for (const Position point : shelter_candidates) {
    if (access_at(point)) city_.refuges.push_back({Refuge::Kind::shelter, point});
  }
}

}  // namespace throng::city
