#include "city/compile/compile.h"

#include <mutex>
#include <set>

#include "base/geometry_3d.h"
#include "base/region/region.h"
#include "base/text.h"
#include "base/threads.h"
#include "city/compile/access_finder.h"
#include "city/compile/area_tree.h"
#include "city/compile/floor.h"
#include "city/compile/timed_closures.h"
#include "city/mesh/builder/navmesh_builder.h"

namespace throng::city {
namespace {

/// Adds the walkable ground as tiles, with navmeshes and walls. The city must have its area tree.
void add_tiles(City& city, CityDraft& draft, const CompileProgress& progress) {
  const Atlas areas(city);
  const BoxIndex piece_index = BoxIndex::of(draft.ground, shape_bounds);
  std::set<TileKey> with_ground;
  for (const auto& [effect, level, shape] : draft.ground) {
    if (effect > GroundEffect::passage) continue;  // The later effects only take ground away.
    const std::vector<TileKey> over = TileKey::over(shape.bounds().grown(1), level);
    with_ground.insert(over.begin(), over.end());
  }
  const std::vector<TileKey> keys(with_ground.begin(), with_ground.end());
  std::vector<Tile> tiles(keys.size());
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(keys.size(), [&](std::size_t index) {
    Tile& tile = tiles[index];
    bool has_failed = false;
    try {
      const TileKey key = keys[index];
      tile = {
          key, floor_in(key.bounds().grown(tile_margin), key.level, draft.ground, piece_index), {}};
      if (!tile.floor.empty()) tile.mesh = build_navmesh(tile, areas, areas.overlay());
    } catch (const Failure&) {
      tile = {};
      has_failed = true;
    }
    const std::scoped_lock lock(mutex);
    if (has_failed) ++draft.report.left_out["tiles whose ground could not be worked out"];
    if (progress) progress(++done, keys.size());
  });

  for (Tile& tile : tiles) {
    if (tile.floor.empty()) continue;
    // Walls overlap the next tile's walls slightly, so that no ray slips through the seam.
    const Box box = tile.key.bounds().grown(0.05F);
    std::vector<Segment>& walls = city.levels[tile.key.level].walls;
    tile.floor.for_each_edge([&](const Segment& edge) {
      if (const auto part = clip(edge, box)) walls.push_back(*part);
    });
    city.tiles.add(std::move(tile));
  }
  // Only a tile that has failed, and is counted above, can leave a line without ground.
  for (Passage& passage : city.passages) {
    std::erase_if(passage.one_way_lines, [&](const Segment& line) {
      return !city.find_tile(TileKey::of({line.at(0.5F), passage.level}));
    });
    if (passage.one_way_lines.empty()) passage.speed = 0;
  }
}

/// A narrow way's round end leaves next to no ground on which a body can stand on both levels.
void add_landings(CityDraft& draft) {
  constexpr float radius = 0.5F;
  for (const auto& [levels, shape] : draft.joint_zones) {
    const Box box = shape.bounds();
    if (std::max(box.size().x, box.size().y) > 2 * radius) continue;
    for (const Level level : levels) {
      draft.ground.push_back({GroundEffect::passage, level, Shape::disc(box.centre(), radius)});
    }
  }
}

/// Picks the points of a zone where both levels have the most clearance, at least 3 m apart. That
/// gives one joint for a path, and one on each sidewalk of a road.
std::vector<Joint> joints_in(const JointZone& zone, const Atlas& ground) {
  constexpr float probe_spacing = 0.3F;
  constexpr float wanted_clearance = 0.3F;
  constexpr float min_clearance = 0.23F;
  constexpr float joint_spacing = 3;
  const Box box = zone.shape.bounds();
  const std::array walls{&ground.walls(zone.levels[0]), &ground.walls(zone.levels[1])};
  std::multimap<float, Vec2, std::greater<>> candidates;
  const auto probe = [&](Vec2 point) {
    // Few probes fall on the middle of a narrow way by themselves.
    for (const WallGrid* level : walls) {
      point = level->push_from_walls(point, wanted_clearance);
    }
    if (!zone.shape.contains(point)) return;
    const float clearance = std::min(walls[0]->clearance(point), walls[1]->clearance(point));
    if (clearance >= min_clearance)
      candidates.emplace(clearance - 0.01F * distance(point, box.centre()), point);
  };
  for_each_sample({box.low, {box.low.x, box.high.y}}, probe_spacing, [&](Vec2 west) {
    for_each_sample({west, {box.high.x, west.y}}, probe_spacing, probe);
  });

  std::vector<Joint> joints;
  for (const auto& candidate : candidates) {
    const Vec2 point = candidate.second;
    const auto is_near = [&](const Joint& joint) {
      return distance(joint.point, point) < joint_spacing;
    };
    const auto has_ground = [&](Level level) { return ground.city().is_walkable({point, level}); };
    if (std::ranges::none_of(joints, is_near) && std::ranges::all_of(zone.levels, has_ground))
      joints.push_back({point, zone.levels});
  }
  return joints;
}

Atlas ground_of(const City& city) {
  return Atlas(City{.tiles = city.tiles,
                    .levels = city.levels,
                    .joints = city.joints,
                    .shafts = city.shafts,
                    .passages = city.passages});
}

void add_joints(City& city, CityDraft& draft) {
  if (draft.joint_zones.empty()) return;
  const Atlas ground = ground_of(city);
  std::vector<std::vector<Joint>> by_zone(draft.joint_zones.size());
  parallel_for(by_zone.size(), [&](std::size_t zone) {
    by_zone[zone] = joints_in(draft.joint_zones[zone], ground);
  });
  for (const std::vector<Joint>& joints : by_zone) {
    city.joints.insert(city.joints.end(), joints.begin(), joints.end());
    if (!joints.empty()) ++draft.report.found["joints between levels"];
  }
}

/// A stop is drafted towards the kerb, which on a narrow sidewalk puts it in the road.
void pull_back_bus_stops(City& city, const Atlas& ground) {
  constexpr float step = 0.1F;
  constexpr int max_steps = 8;
  for (Prop& prop : city.props) {
    if (prop.kind != "bus_stop" || ground.city().is_walkable(prop.position)) continue;
    Position at = prop.position;
    for (int count = 0; count < max_steps && !ground.has_standing_room(at); ++count) {
      at.point += direction_of(prop.heading) * -step;
    }
    if (ground.city().is_walkable(at)) prop.position = at;
  }
}

void drop_unreachable_props(City& city, const Atlas& ground, ImportReport& report) {
  if (city.is_authored) return;
  pull_back_bus_stops(city, ground);
  const std::size_t dropped = std::erase_if(city.props, [&](const Prop& prop) {
    // Vehicles obey a traffic light even where nobody can walk to it.
    return prop.kind != "traffic_light" && !ground.city().is_walkable(prop.position);
  });
  if (dropped > 0) report.left_out["objects that are not on walkable ground"] = dropped;
  for (const Prop& prop : city.props) {
    ++report.found["objects of the kind " + underscores_to_spaces(prop.kind)];
  }
}

}  // namespace

City compile(CityDraft& draft, const CompileProgress& progress) {
  City city = std::move(draft.city);
  city.areas = build_area_tree(draft);
  if (!city.is_authored) add_landings(draft);
  add_tiles(city, draft, progress);
  add_joints(city, draft);

  const Atlas ground = ground_of(city);
  drop_unreachable_props(city, ground, draft.report);
  AccessFinder finder(ground, city, draft.report, std::move(draft.barriers));
  finder.report_islands();
  finder.add_entrances(draft.doors);
  for (const Site& site : draft.sites) {
    draft.try_import([&] { finder.add_place(site); });
  }
  finder.add_spawn_points(draft.spawn_candidates);
  finder.add_refuges(draft.shelter_candidates);
  settle_timed_closures(city, draft);
  draft.report.found["places"] = city.places.size();
  draft.report.found["entrances that can be reached"] = city.entrances.size();
  draft.report.inferred["points of cover and shelter"] = city.refuges.size();
  return city;
}

void add_sites(City& city, std::vector<Site> sites) {
  if (sites.empty()) return;
  const Atlas ground = ground_of(city);
  ImportReport ignored_report;
  AccessFinder finder(ground, city, ignored_report);
  for (Site& site : sites) {
    finder.add_place(std::move(site));
  }
}

}  // namespace throng::city
