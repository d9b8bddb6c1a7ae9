#include "city/model/atlas.h"

#include <functional>
#include <set>

#include "base/archive.h"

namespace throng::city {
namespace {

Box entrance_bounds(const Entrance& entrance) {
  constexpr float reach = 2.5F;
  return Box::around(entrance.doorstep, reach);
}

Box steps_bounds(const Area& area) {
  constexpr float margin = 2.5F;
  return area.kind == AreaKind::steps ? area.shape.bounds().grown(margin) : Box();
}

Box joint_bounds(const Joint& joint) {
  constexpr float max_ramp_width = 6;
  return Box::around(joint.point, max_ramp_width);
}

/// What a place can be asked for by, besides its name: its kind, and `place to sit` and the like.
std::vector<std::string> kinds_of(const Place& place) {
  std::vector<std::string> kinds{place.kind};
  for (const std::string_view activity : names_of(place.activities)) {
    kinds.push_back(kind_for_activity(activity));
  }
  return kinds;
}

/// Checks every stored number in `value`, however deeply it is nested.
template <class T>
void validate_numbers(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    THRONG_ASSERT(std::isfinite(value));
  } else if constexpr (std::is_same_v<T, Shape>) {
    THRONG_ASSERT(std::ranges::none_of(value.rings, std::ranges::empty));
    validate_numbers(value.rings);
  } else if constexpr (Record<T>) {
    validate_numbers(T::fields(value));
  } else if constexpr (Wrapper<T>) {
    validate_numbers(T::wrapped(value));
  } else if constexpr (TupleLike<T>) {
    std::apply([](const auto&... parts) { (validate_numbers(parts), ...); }, value);
  } else if constexpr (Optional<T>) {
    if (value) validate_numbers(*value);
  } else if constexpr (!Scalar<T> && !std::is_same_v<T, std::string>) {
    for (const auto& item : value) {
      validate_numbers(item);
    }
  }
}

void validate_roads(const RoadGraphs& roads) {
  for (const RoadGraphs::Link& link : roads.links) {
    THRONG_ASSERT(link.from < roads.nodes.size() && link.to < roads.nodes.size());
    THRONG_ASSERT(link.street < roads.street_names.size());
  }
  const auto is_link = [&](LinkId id) { return roads.links.contains(id); };
  for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
    THRONG_ASSERT(ban.links.size() >= 2 && std::ranges::all_of(ban.links, is_link));
  }
  for (const RoadGraphs::BusRoute& route : roads.bus_routes) {
    THRONG_ASSERT(std::ranges::all_of(route.links, is_link));
  }
}

}  // namespace

Atlas::Atlas(City city)
    : city_(std::move(city)),
      leaf_index_(BoxIndex::of(city_.areas, std::mem_fn(&Area::leaf_bounds))),
      entrance_index_(BoxIndex::of(city_.entrances, entrance_bounds)),
      solid_index_(BoxIndex::of(city_.solids, shape_bounds)),
      slope_index_(
          BoxIndex::of(city_.slopes, [](const Slope& slope) { return slope.footprint.bounds(); })),
      steps_index_(BoxIndex::of(city_.areas, steps_bounds)),
      joint_index_(BoxIndex::of(city_.joints, joint_bounds)) {
  for (const auto& [level, geometry] : city_.levels) {
    index_walls(level);
  }
  for (const Slope& slope : city_.slopes) {
    if (std::ranges::count(uneven_levels_, slope.level) == 0) uneven_levels_.push_back(slope.level);
  }
  std::ranges::sort(uneven_levels_);
  index_places();
}

void Atlas::index_places() {
  city_.places.resize(compiled_places().count);
  placed_buildings_.clear();
  for (const CityEdit& edit : overlay_.edits()) {
    if (!edit.placed_building) continue;
    const PlacedBuilding& placed_building = placed_buildings_.emplace_back(*edit.placed_building);
    // The city that is sent to an MPI rank already contains these places.
    city_.places.resize(placed_building.first_place.value);
    std::ranges::for_each(placed_building.places,
                          [&](const Place& place) { city_.places.add(place); });
  }
  place_index_ = BoxIndex::of(city_.places, shape_bounds);
  place_names_ = {};
  for (const PlaceId id : city_.places.ids()) {
    const Place& place = city_.places[id];
    place_names_.add(id, place.name, kinds_of(place), !place.access_points.empty());
  }
}

void Atlas::index_walls(Level level) {
  const auto geometry = city_.levels.find(level);
  if (geometry == city_.levels.end()) return;
  std::vector<Segment> walls = geometry->second.walls;
  for (const CityEdit& edit : overlay_.edits()) {
    for (const Patch& patch : edit.patches) {
      if (edit.kind != CityEdit::Kind::obstacle || patch.level != level) continue;
      patch.shape.for_each_edge(
          [&](const Segment& edge) { walls.push_back({edge.to, edge.from}); });
    }
  }
  walls_.set(level, WallGrid(walls, level == ground_level ? WallGrid::fine_cell_size
                                                          : WallGrid::coarse_cell_size));
}

std::vector<Patch> Atlas::apply(const Change& change) {
  std::vector<Patch> changed = overlay_.apply(change);
  if (change.edit.placed_building) index_places();
  std::set<Level> levels;
  for (const Patch& patch : changed) {
    if (change.edit.kind == CityEdit::Kind::obstacle && levels.insert(patch.level).second)
      index_walls(patch.level);
  }
  return changed;
}

void Atlas::set_overlay(Overlay overlay) {
  overlay_ = std::move(overlay);
  index_places();
  for (const auto& [level, geometry] : city_.levels) {
    if (!overlay_.edits().empty()) index_walls(level);
  }
}

void validate_city(const City& city) {
  validate_numbers(city);
  validate_roads(city.roads);
  for (const AreaId id : city.areas.ids()) {
    const Area& area = city.areas[id];
    THRONG_ASSERT(area.kind <= AreaKind::room && (!area.parent || area.parent < id));
  }
  for (const Entrance& entrance : city.entrances) {
    THRONG_ASSERT(city.solids.contains(entrance.building));
    THRONG_ASSERT(!entrance.shop || city.places.contains(entrance.shop));
  }
  for (const Place& place : city.places) {
    for (const AccessPoint& access : place.access_points) {
      THRONG_ASSERT(!access.entrance || city.entrances.contains(access.entrance));
    }
  }
  THRONG_ASSERT(std::ranges::is_sorted(city.tiles, {}, &Tile::key));
  for (const Tile& tile : city.tiles) {
    THRONG_ASSERT(city.levels.contains(tile.key.level));
  }
  THRONG_ASSERT(city.scenery.buildings.empty() ||
                city.scenery.buildings.size() == city.solids.size());
}

void Atlas::validate() const {
  validate_city(city_);
  validate_numbers(overlay_);
  THRONG_ASSERT(overlay_.tag_names().size() <= tag::max_count);
  const auto is_entrance = [&](EntranceId id) { return city_.entrances.contains(id); };
  for (const CityEdit& edit : overlay_.edits()) {
    THRONG_ASSERT(std::ranges::all_of(edit.doors, is_entrance));
    THRONG_ASSERT(edit.kind != CityEdit::Kind::tag ||
                  std::ranges::count(overlay_.tag_names(), edit.name) == 1);
    if (!edit.placed_building) continue;
    const PlacedBuilding& building = *edit.placed_building;
    THRONG_ASSERT(building.places.size() == 1 + building.rooms.size());
    THRONG_ASSERT(building.first_place.value + building.places.size() <= city_.places.size());
  }
}

const PlacedBuilding* Atlas::building_named(std::string_view building) const {
  const CityEdit* walls = overlay_.find(CityEdit::Kind::obstacle, wall_edit_name(building));
  return walls != nullptr && walls->placed_building
             ? building_with_place(walls->placed_building->first_place)
             : nullptr;
}

const PlacedBuilding* Atlas::building_with_place(PlaceId place) const {
  const auto after =
      std::ranges::upper_bound(placed_buildings_, place, {}, &PlacedBuilding::first_place);
  return after == placed_buildings_.begin() || !place ? nullptr : &*std::prev(after);
}

std::vector<Position> Atlas::refuges_near(Position at, float radius, Refuge::Kind kind,
                                          std::optional<Vec2> threat, std::size_t max_count) const {
  std::multimap<float, Position> by_distance;
  const auto consider = [&](const Refuge& refuge) {
    const float separation = distance(refuge.position.point, at.point);
    if (refuge.kind == kind && separation <= radius && refuge.position.level == at.level)
      by_distance.emplace(separation, refuge.position);
  };
  std::ranges::for_each(city_.refuges, consider);
  for (const PlacedBuilding& placed_building : placed_buildings_) {
    std::ranges::for_each(placed_building.refuges, consider);
  }
  std::vector<Position> found;
  for (const auto& [separation, position] : by_distance) {
    if (found.size() == max_count) break;
    const bool is_seen = threat && is_in_sight({*threat, position.point}, position.level);
    if (!is_seen && has_standing_room(position)) found.push_back(position);
  }
  return found;
}

bool Atlas::is_closed(PlaceId id) const {
  const Place& place = city_.places[id];
  return std::ranges::all_of(place.access_points, [&](const AccessPoint& access) {
    return overlay_.is_closed(access.entrance) ||
           overlay_.has(CityEdit::Kind::closure, {access.point, place.position.level});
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

std::vector<EnclosingArea> Atlas::enclosing_areas(Position at) const {
  std::multimap<float, EnclosingArea> by_size;
  place_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Place& place = city_.places[{index}];
    if (place.contains(at)) by_size.insert({place.shape.area(), {place.name, place.kind}});
  });
  entrance_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Solid& building = city_.solids[city_.entrances[{index}].building];
    if (at.level == ground_level && !building.shape.contains(at.point))
      by_size.insert({0.0F, {building.name, "entrance"}});
  });
  // A leaf area can be smaller than the place that it lies in, but is still listed after it.
  for (AreaId id = area_at(at); id; id = city_.areas[id].parent) {
    by_size.insert({infinity, {city_.areas[id].name, name_of(city_.areas[id].kind)}});
  }
  std::vector<EnclosingArea> result;
  for (const auto& [ignored, enclosing] : by_size) {
    // A park is both a place and an area.
    if (std::ranges::count(result, enclosing) == 0) result.push_back(enclosing);
  }
  return result;
}

float Atlas::height_at(Position at) const {
  const auto geometry = city_.levels.find(at.level);
  float height = geometry == city_.levels.end() ? 0 : geometry->second.height;
  float min_distance = infinity;
  slope_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Slope& slope = city_.slopes[index];
    if (slope.level != at.level || slope.run.distance_to(at.point) >= min_distance ||
        !slope.footprint.contains(at.point))
      return;
    min_distance = slope.run.distance_to(at.point);
    height = slope.height_at(at.point);
  });
  return height;
}

bool Atlas::is_near_steps(Position at) const {
  return steps_index_.any_at(at.point, [](std::uint32_t) { return true; });
}

bool Atlas::is_on_steps(Position at) const {
  return steps_index_.any_at(at.point, [&](std::uint32_t index) {
    const Area& steps = city_.areas[{index}];
    return steps.level == at.level && steps.shape.contains(at.point);
  });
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
  constexpr float body_radius = 0.22F;
  return city_.is_walkable(at) && walls(at.level).clearance(at.point) >= body_radius &&
         !overlay_.has(CityEdit::Kind::obstacle, at);
}

bool Atlas::is_in_sight(const Segment& line, Level level) const {
  const auto blocks = [&](const auto& thing) {
    return thing.level == level &&
           thing.shape.any_edge([&](const Segment& edge) { return line.intersection(edge); });
  };
  for (const std::uint32_t index : solid_index_.overlapping(line.bounds())) {
    if (blocks(city_.solids[{index}])) return false;
  }
  return !overlay_.any_patch(CityEdit::Kind::obstacle, blocks);
}

Position Atlas::meeting_point(PlaceId id) const {
  const Place& place = city_.places[id];
  if (place.access_points.empty()) return place.position;
  const auto separation = [&](const AccessPoint& access) {
    return distance_squared(access.point, place.position.point);
  };
  return {std::ranges::min(place.access_points, {}, separation).point, place.position.level};
}

}  // namespace throng::city
