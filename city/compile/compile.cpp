#include "city/compile/compile.h"

#include <mutex>

#include "base/region/region.h"
#include "base/text.h"
#include "base/threads.h"
#include "city/compile/area_tree.h"
#include "city/compile/ground.h"
#include "city/compile/navmesh_builder.h"
#include "city/compile/place_access.h"

namespace throng::city {
namespace {

void add_tiles(City& city, Plan& plan, const CompileProgress& progress) {
  const Atlas areas(city);
  const GroundSurvey survey(plan.ground);
  const std::vector<TileKey> keys = survey.tiles();
  std::vector<Tile> tiles(keys.size());
  std::mutex mutex;
  std::size_t done = 0;
  in_parallel(keys.size(), [&](std::size_t index) {
    Tile& tile = tiles[index];
    bool has_failed = false;
    try {
      tile = {keys[index], survey.floor_of(keys[index]), {}};
      if (!tile.floor.empty()) tile.mesh = build_navmesh(tile, areas);
    } catch (const Failure&) {
      tile = {};
      has_failed = true;
    }
    const std::scoped_lock lock(mutex);
    if (has_failed) ++plan.report.left_out["tiles whose ground could not be worked out"];
    if (progress) progress(++done, keys.size());
  });

  for (Tile& tile : tiles) {
    if (tile.floor.empty()) continue;
    // Walls overlap the next tile's walls slightly, so that no ray slips through the seam.
    const Box box = tile.key.bounds().grown(0.05F);
    std::vector<Segment>& walls = city.sheets[tile.key.level].walls;
    tile.floor.for_each_edge([&](const Segment& edge) {
      if (const auto part = clip(edge, box)) walls.push_back(*part);
    });
    city.tiles.add(std::move(tile));
  }
}

/// Picks the points of a zone where both levels have the most clearance, at least 3 m apart. That
/// gives one joint for a path, and one on each sidewalk of a road.
std::vector<Joint> joints_in(const JointZone& zone, const Atlas& ground) {
  constexpr float probe_spacing = 0.3F;
  constexpr float least_room = 0.3F;
  constexpr float joint_spacing = 3;
  const Box box = zone.shape.bounds();
  std::vector<std::pair<float, Vec2>> candidates;
  const auto probe = [&](Vec2 point) {
    if (!zone.shape.contains(point)) return;
    const float room = std::min(ground.walls(zone.levels[0]).clearance(point),
                                ground.walls(zone.levels[1]).clearance(point));
    if (room >= least_room)
      candidates.emplace_back(room - 0.01F * distance(point, box.centre()), point);
  };
  for_each_sample({box.low, {box.low.x, box.high.y}}, probe_spacing, [&](Vec2 west) {
    for_each_sample({west, {box.high.x, west.y}}, probe_spacing, probe);
  });
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });

  std::vector<Joint> joints;
  for (const auto& candidate : candidates) {
    const Vec2 point = candidate.second;
    const auto is_near = [&](const Joint& joint) {
      return distance(joint.point, point) < joint_spacing;
    };
    const auto has_ground = [&](Level level) { return ground.city().is_walkable({point, level}); };
    if (std::none_of(joints.begin(), joints.end(), is_near) &&
        std::all_of(zone.levels.rbegin(), zone.levels.rend(), has_ground)) {
      joints.push_back({point, zone.levels});
    }
  }
  return joints;
}

void add_joints(City& city, Plan& plan) {
  if (plan.joint_zones.empty()) return;
  const Atlas ground(City{.tiles = city.tiles, .sheets = city.sheets});
  std::vector<std::vector<Joint>> by_zone(plan.joint_zones.size());
  in_parallel(by_zone.size(),
              [&](std::size_t zone) { by_zone[zone] = joints_in(plan.joint_zones[zone], ground); });
  for (const std::vector<Joint>& joints : by_zone) {
    city.joints.insert(city.joints.end(), joints.begin(), joints.end());
    if (!joints.empty()) ++plan.report.found["joints between levels"];
  }
}

void keep_objects_on_the_ground(City& city, const Atlas& ground, ImportReport& report) {
  if (city.is_drawn) return;
  const std::size_t astray = std::erase_if(
      city.props, [&](const Prop& prop) { return !ground.city().is_walkable(prop.position); });
  if (astray > 0) report.left_out["objects that are not on walkable ground"] = astray;
  for (const Prop& prop : city.props) {
    ++report.found["objects of the kind " + spaced(prop.kind)];
  }
}

Atlas ground_of(const City& city) {
  return Atlas(City{
      .tiles = city.tiles, .sheets = city.sheets, .joints = city.joints, .shafts = city.shafts});
}

}  // namespace

City compile(Plan& plan, const CompileProgress& progress) {
  City city = std::move(plan.city);
  city.areas = build_area_tree(plan);
  add_tiles(city, plan, progress);
  add_joints(city, plan);

  const Atlas ground = ground_of(city);
  keep_objects_on_the_ground(city, ground, plan.report);
  AccessFinder finder(ground, city, plan.report, std::move(plan.barriers));
  finder.report_islands();
  finder.add_entrances(plan.doors);
  for (const Site& site : plan.sites) {
    plan.attempt([&] { finder.add_place(site); });
  }
  finder.add_street_spots(plan.street_points);
  finder.add_refuges(plan.shelter_points);
  plan.report.found["places"] = city.places.size();
  plan.report.found["entrances that can be reached"] = city.entrances.size();
  plan.report.inferred["points of cover and shelter"] = city.refuges.size();
  return city;
}

void add_sites(City& city, std::vector<Site> sites) {
  if (sites.empty()) return;
  const Atlas ground = ground_of(city);
  ImportReport unread;
  AccessFinder finder(ground, city, unread);
  for (Site& site : sites) {
    finder.add_place(std::move(site));
  }
}

}  // namespace throng::city
