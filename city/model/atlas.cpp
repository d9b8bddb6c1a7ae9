#include "city/model/atlas.h"

#include <set>

namespace throng::city {
namespace {

Box forecourt_of(const Entrance& entrance) {
  constexpr float reach = 2.5F;
  return Box::around(entrance.doorstep, reach);
}

Box around_steps(const Area& area) {
  constexpr float a_few_paces = 2.5F;
  return area.kind == AreaKind::steps ? area.shape.bounds().grown(a_few_paces) : Box();
}

Box around_joint(const Joint& joint) {
  constexpr float widest_ramp = 6;
  return Box::around(joint.point, widest_ramp);
}

}  // namespace

std::vector<std::string> kinds_of(const Place& place) {
  std::vector<std::string> kinds{place.kind};
  for (const std::string_view activity : names_of(place.activities)) {
    kinds.push_back(kind_for_activity(activity));
  }
  return kinds;
}

Atlas::Atlas(City city)
    : city_(std::move(city)),
      leaf_index_(BoxIndex::of(
          city_.areas,
          [](const Area& area) { return is_leaf(area.kind) ? area.shape.bounds() : Box(); })),

      entrance_index_(BoxIndex::of(city_.entrances, forecourt_of)),
      solid_index_(
          BoxIndex::of(city_.solids, [](const Solid& solid) { return solid.shape.bounds(); })),
      slope_index_(
          BoxIndex::of(city_.slopes, [](const Slope& slope) { return slope.footprint.bounds(); })),
      steps_index_(BoxIndex::of(city_.areas, around_steps)),
      joint_index_(BoxIndex::of(city_.joints, around_joint)) {
  for (const auto& [level, sheet] : city_.sheets) {
    index_walls(level);
  }
  std::set<Level> uneven;
  for (const Slope& slope : city_.slopes) {
    uneven.insert(slope.level);
  }
  uneven_levels_.assign(uneven.begin(), uneven.end());
  index_places();
}

void Atlas::index_places() {
  city_.places.resize(compiled_places().count);
  annexes_.clear();
  for (const Alteration& alteration : overlay_.alterations()) {
    if (!alteration.annex) continue;
    const Annex& annex = annexes_.emplace_back(*alteration.annex);
    // The city that is sent to an MPI rank already contains these places.
    city_.places.resize(annex.first.value);
    std::ranges::for_each(annex.places, [&](const Place& place) { city_.places.add(place); });
  }
  place_index_ =
      BoxIndex::of(city_.places, [](const Place& place) { return place.shape.bounds(); });
  place_names_ = {};
  for (const PlaceId id : city_.places.ids()) {
    const Place& place = city_.places[id];
    place_names_.add(id, place.name, kinds_of(place), !place.accesses.empty());
  }
}

void Atlas::index_walls(Level level) {
  const auto sheet = city_.sheets.find(level);
  if (sheet == city_.sheets.end()) return;
  std::vector<Segment> walls = sheet->second.walls;
  for (const Alteration& alteration : overlay_.alterations()) {
    for (const Patch& patch : alteration.patches) {
      if (alteration.kind != Alteration::Kind::obstacle || patch.level != level) continue;
      patch.shape.for_each_edge(
          [&](const Segment& edge) { walls.push_back({edge.to, edge.from}); });
    }
  }
  walls_.set(level, WallGrid(walls, level == ground_level ? WallGrid::fine : WallGrid::coarse));
}

std::vector<Patch> Atlas::apply(const Change& change) {
  std::vector<Patch> changed = overlay_.apply(change);
  if (change.alteration.annex) index_places();
  std::set<Level> levels;
  for (const Patch& patch : changed) {
    if (change.alteration.kind == Alteration::Kind::obstacle && levels.insert(patch.level).second)
      index_walls(patch.level);
  }
  return changed;
}

void Atlas::set_overlay(Overlay overlay) {
  overlay_ = std::move(overlay);
  index_places();
  for (const auto& [level, sheet] : city_.sheets) {
    if (!overlay_.alterations().empty()) index_walls(level);
  }
}

const Annex* Atlas::annex_named(std::string_view building) const {
  const Alteration* walls = overlay_.find(Alteration::Kind::obstacle, walls_of(building));
  return walls != nullptr && walls->annex ? annex_with(walls->annex->first) : nullptr;
}

const Annex* Atlas::annex_with(PlaceId place) const {
  const auto after = std::ranges::upper_bound(annexes_, place, {}, &Annex::first);
  return after == annexes_.begin() || !place ? nullptr : &*std::prev(after);
}

std::vector<Position> Atlas::refuges_near(Position at, float radius, Refuge::Kind kind,
                                          std::optional<Vec2> threat, std::size_t most) const {
  std::multimap<float, Position> by_distance;
  const auto consider = [&](const Refuge& refuge) {
    const float apart = distance(refuge.position.point, at.point);
    if (refuge.kind == kind && apart <= radius && refuge.position.level == at.level)
      by_distance.emplace(apart, refuge.position);
  };
  std::ranges::for_each(city_.refuges, consider);
  for (const Annex& annex : annexes_) {
    std::ranges::for_each(annex.refuges, consider);
  }
  std::vector<Position> found;
  for (const auto& [apart, position] : by_distance) {
    if (found.size() == most) break;
    const bool is_seen = threat && is_in_sight({*threat, position.point}, position.level);
    if (!is_seen && has_standing_room(position)) found.push_back(position);
  }
  return found;
}

bool Atlas::is_closed(PlaceId id) const {
  const Place& place = city_.places[id];
  return std::ranges::all_of(place.accesses, [&](const Access& access) {
    return overlay_.is_closed(access.entrance) ||
           overlay_.has(Alteration::Kind::closure, {access.point, place.position.level});
  });
}

AreaId Atlas::area_at(Position at) const {
  AreaId leaf = whole_city;
  leaf_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Area& area = city_.areas[{index}];
    if (leaf == whole_city && area.level == at.level && area.shape.contains(at.point))
      leaf = {index};
  });
  return leaf;
}

std::vector<AreaId> Atlas::leaves_near(const Box& box) const {
  std::vector<AreaId> leaves;
  for (const std::uint32_t index : leaf_index_.overlapping(box)) {
    leaves.push_back({index});
  }
  return leaves;
}

std::vector<Holder> Atlas::holders_of(Position at) const {
  std::vector<std::pair<float, Holder>> by_size;
  place_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Place& place = city_.places[{index}];
    if (place.holds(at)) by_size.push_back({place.shape.area(), {place.name, place.kind}});
  });
  entrance_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Solid& building = city_.solids[city_.entrances[{index}].building];
    if (at.level == ground_level && !building.shape.contains(at.point))
      by_size.push_back({0, {building.name, "entrance"}});
  });
  // A leaf area can be smaller than the place that it lies in, but is still listed after it.
  float size = 0;
  for (const auto& [place_size, holder] : by_size) {
    size = std::max(size, place_size);
  }
  for (AreaId id = area_at(at); id; id = city_.areas[id].parent) {
    by_size.push_back({size, {city_.areas[id].name, name_of(city_.areas[id].kind)}});
  }
  std::stable_sort(by_size.begin(), by_size.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });

  std::vector<Holder> holders;
  for (const auto& [ignored, holder] : by_size) {
    // A park is both a place and an area.
    if (std::find(holders.begin(), holders.end(), holder) == holders.end())
      holders.push_back(holder);
  }
  return holders;
}

float Atlas::height_at(Position at) const {
  const auto sheet = city_.sheets.find(at.level);
  float height = sheet == city_.sheets.end() ? 0 : sheet->second.height;
  float least = infinity;
  slope_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Slope& slope = city_.slopes[index];
    if (slope.level != at.level || slope.run.distance_to(at.point) >= least ||
        !slope.footprint.contains(at.point))
      return;
    least = slope.run.distance_to(at.point);
    height = slope.height_at(at.point);
  });
  return height;
}

bool Atlas::is_near_steps(Position at) const {
  bool is_near = false;
  steps_index_.for_each_at(at.point, [&](std::uint32_t) { is_near = true; });
  return is_near;
}

bool Atlas::is_on_steps(Position at) const {
  bool is_on = false;
  steps_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Area& steps = city_.areas[{index}];
    is_on = is_on || (steps.level == at.level && steps.shape.contains(at.point));
  });
  return is_on;
}

bool Atlas::crosses_steps(const Segment& line, Level level) const {
  constexpr float tread = 0.3F;
  bool crosses = false;
  for_each_sample(line, tread,
                  [&](Vec2 point) { crosses = crosses || is_on_steps({point, level}); });
  return crosses;
}

std::vector<Level> Atlas::levels_joined_near(Position at) const {
  std::vector<Level> levels;
  joint_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const auto [one, other] = city_.joints[index].levels;
    if (one == at.level || other == at.level) levels.push_back(one == at.level ? other : one);
  });
  return levels;
}

bool Atlas::has_standing_room(Position at) const {
  constexpr float shoulder = 0.22F;
  return city_.is_walkable(at) && walls(at.level).clearance(at.point) >= shoulder &&
         !overlay_.has(Alteration::Kind::obstacle, at);
}

bool Atlas::is_in_sight(const Segment& line, Level level) const {
  const auto blocks = [&](Level on, const Shape& shape) {
    bool is_crossed = false;
    if (on == level)
      shape.for_each_edge(
          [&](const Segment& edge) { is_crossed = is_crossed || line.crossing(edge); });
    return is_crossed;
  };
  for (const std::uint32_t index : solid_index_.overlapping(line.bounds())) {
    if (blocks(city_.solids[{index}].level, city_.solids[{index}].shape)) return false;
  }
  for (const Alteration& alteration : overlay_.alterations()) {
    for (const Patch& patch : alteration.patches) {
      if (alteration.kind == Alteration::Kind::obstacle && blocks(patch.level, patch.shape))
        return false;
    }
  }
  return true;
}

Position Atlas::meeting_point(PlaceId id) const {
  const Place& place = city_.places[id];
  if (place.accesses.empty()) return place.position;
  const auto nearer = [&](const Access& a, const Access& b) {
    return distance_squared(a.point, place.position.point) <
           distance_squared(b.point, place.position.point);
  };
  return {std::min_element(place.accesses.begin(), place.accesses.end(), nearer)->point,
          place.position.level};
}

}  // namespace throng::city
