#include "city/model/atlas.h"

#include <functional>
#include <set>

#include "base/archive.h"
#include "city/model/city_validation.h"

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

Box conveyor_bounds(const Passage& passage) {
  constexpr float margin = 2.5F;
  return passage.speed > 0 ? passage.shape.bounds().grown(margin) : Box();
}

Box joint_bounds(const Joint& joint) {
  constexpr float max_ramp_width = 6;
  return Box::around(joint.point, max_ramp_width);
}

Position standing_point_of(const AccessPoint& access, const Place& place) {
  return {access.point, access.entrance ? ground_level : place.position.level};
}

/// What a place can be asked for by, besides its name: its kind, and `place to sit` and the like.
std::vector<std::string> kinds_of(const Place& place) {
  std::vector<std::string> kinds{place.kind};
  for (const std::string_view activity : names_of(place.activities)) {
    kinds.push_back(kind_for_activity(activity));
  }
  return kinds;
}

std::vector<const CityEdit*> obstacles_of(const Overlay& overlay) {
  std::vector<const CityEdit*> obstacles;
  for (const CityEdit& edit : overlay.edits()) {
    if (edit.kind == CityEdit::Kind::obstacle) obstacles.push_back(&edit);
  }
  return obstacles;
}

/// The obstacles to remove, and then to append, to turn one overlay's list into another's.
struct ObstacleDifference {
  ObstacleDifference(const Overlay& from, const Overlay& to) : added(obstacles_of(to)) {
    auto next = added.begin();
    for (const CityEdit* old : obstacles_of(from)) {
      if (next != added.end() && (*next)->name == old->name && to_bytes(**next) == to_bytes(*old)) {
        ++next;
      } else {
        removed.push_back(old);
      }
    }
    added.erase(added.begin(), next);
  }

  std::vector<const CityEdit*> removed;
  std::vector<const CityEdit*> added;
};

}  // namespace

Atlas::Atlas(City city)
    : city_(std::move(city)),
      compiled_place_count_(city_.places.size()),
      walls_(city_),
      leaf_index_(BoxIndex::of(city_.areas, std::mem_fn(&Area::leaf_bounds))),
      place_index_(BoxIndex::of(city_.places, shape_bounds)),
      entrance_index_(BoxIndex::of(city_.entrances, entrance_bounds)),
      solid_index_(BoxIndex::of(city_.solids, shape_bounds)),
      slope_index_(
          BoxIndex::of(city_.slopes, [](const Slope& slope) { return slope.footprint.bounds(); })),
      steps_index_(BoxIndex::of(city_.areas, steps_bounds)),
      joint_index_(BoxIndex::of(city_.joints, joint_bounds)),
      passage_index_(BoxIndex::of(city_.passages, std::mem_fn(&Passage::bounds))),
      conveyor_index_(BoxIndex::of(city_.passages, conveyor_bounds)) {
  std::set<Level> uneven;
  for (const Slope& slope : city_.slopes) {
    uneven.insert(slope.level);
  }
  uneven_levels_.assign(uneven.begin(), uneven.end());
  reset_places();
}

City Atlas::compiled_city() const {
  City compiled = city_;
  compiled.places.resize(compiled_place_count_);
  return compiled;
}

void Atlas::name_place(PlaceId id) {
  const Place& place = city_.places[id];
  place_names_.add(id, place.name, kinds_of(place), !place.access_points.empty());
}

void Atlas::reset_places() {
  city_.places.resize(compiled_place_count_);
  placed_buildings_.clear();
  placed_index_ = {};
  place_names_ = {};
  for (const PlaceId id : city_.places.ids()) {
    name_place(id);
  }
}

void Atlas::add_places(const PlacedBuilding& building) {
  placed_buildings_.push_back(building);
  for (const Place& place : building.places) {
    const PlaceId id = city_.places.add(place);
    placed_index_.add(place.shape.bounds(), id.value);
    name_place(id);
  }
}

void Atlas::check_ids(const CityEdit& edit, std::size_t& next_place) const {
  const auto is_entrance = [&](EntranceId id) { return city_.entrances.contains(id); };
  if (!std::ranges::all_of(edit.doors, is_entrance))
    throw InputError("the change \"{}\" closes a door that the city does not have", edit.name);
  if (!edit.placed_building) return;
  if (edit.placed_building->first_place.value != next_place)
    throw InputError("the places of the change \"{}\" do not follow the city's", edit.name);
  next_place += edit.placed_building->places.size();
}

void Atlas::check(std::span<const Change> changes) const {
  overlay_.check(changes);
  std::size_t next_place = city_.places.size();
  for (const Change& change : changes) {
    check_ids(change.edit, next_place);
  }
}

std::vector<Patch> Atlas::apply(const Change& change) {
  check({&change, 1});
  const CityEdit& edit = change.edit;
  if (edit.kind != CityEdit::Kind::obstacle) return overlay_.apply(change);

  std::optional<CityEdit> old;
  std::vector<const CityEdit*> removed;
  std::vector<const CityEdit*> added;
  if (const CityEdit* found = overlay_.find(edit.kind, edit.name))
    removed.push_back(&old.emplace(*found));
  if (!change.removes) added.push_back(&edit);
  std::vector<Patch> changed = overlay_.apply(change);
  walls_.update(city_, overlay_, removed, added);
  if (edit.placed_building) add_places(*edit.placed_building);
  return changed;
}

void Atlas::set_shafts(std::vector<Shaft> shafts) {
  validate_shafts(shafts, city_);
  overlay_.shafts = std::move(shafts);
}

std::vector<Patch> Atlas::set_overlay(Overlay overlay) {
  std::size_t next_place = compiled_place_count_;
  for (const CityEdit& edit : overlay.edits()) {
    check_ids(edit, next_place);
  }
  if (overlay.shafts) validate_shafts(*overlay.shafts, city_);

  const Overlay old = std::exchange(overlay_, std::move(overlay));
  const auto [removed, added] = ObstacleDifference(old, overlay_);
  walls_.update(city_, overlay_, removed, added);
  if (std::ranges::any_of(removed, [](auto* edit) { return edit->placed_building.has_value(); })) {
    ++place_renumberings_;
    reset_places();
  }
  for (const CityEdit& edit : overlay_.edits()) {
    if (edit.placed_building && !city_.places.contains(edit.placed_building->first_place))
      add_places(*edit.placed_building);
  }
  return overlay_.ground_changed_since(old);
}

void Atlas::validate() const {
  std::size_t places = compiled_place_count_;
  for (const CityEdit& edit : overlay_.edits()) {
    if (!edit.placed_building) continue;
    THRONG_ASSERT(edit.placed_building->first_place.value == places);
    places += edit.placed_building->places.size();
  }
  THRONG_ASSERT(places == city_.places.size());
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

bool Atlas::is_closed(PlaceId id, bool has_key) const {
  if (!has_key && overlay_.after_hours(id) != nullptr) return true;
  const Place& place = city_.places[id];
  return std::ranges::all_of(place.access_points, [&](const AccessPoint& access) {
    return overlay_.is_closed(access.entrance, has_key) ||
           overlay_.has(CityEdit::Kind::closure, standing_point_of(access, place));
  });
}

const AfterHours* Atlas::after_hours(PlaceId id) const {
  if (const AfterHours* own = overlay_.after_hours(id)) return own;
  const Place& place = city_.places[id];
  const AfterHours* first_to_open = nullptr;
  for (const AccessPoint& access : place.access_points) {
    const Position at = standing_point_of(access, place);
    const AfterHours* found = overlay_.after_hours(access.entrance);
    overlay_.any_patch_in({at.point, at.point}, at.level,
                          [&](const CityEdit& edit, const Patch& patch) {
                            if (edit.after_hours && patch.contains(at) &&
                                (found == nullptr || edit.after_hours->opens_at > found->opens_at))
                              found = &*edit.after_hours;
                            return false;
                          });
    if (found == nullptr) return nullptr;
    if (first_to_open == nullptr || found->opens_at < first_to_open->opens_at)
      first_to_open = found;
  }
  return first_to_open;
}

std::vector<Shaft> Atlas::open_shafts() const {
  std::vector<Shaft> open = shafts();
  std::erase_if(open, [&](const Shaft& shaft) { return overlay_.is_closed(shaft); });
  return open;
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
  const auto add_place = [&](std::uint32_t index) {
    const Place& place = city_.places[{index}];
    if (place.contains(at)) by_size.insert({place.shape.area(), {place.name, place.kind}});
  };
  place_index_.for_each_at(at.point, add_place);
  std::set<std::uint32_t> placed;
  placed_index_.for_each_in({at.point, at.point}, [&](std::uint32_t id) { placed.insert(id); });
  std::ranges::for_each(placed, add_place);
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
  for_each_sample(line, tread, [&](Vec2 point) {
    const auto is_in_the_way = [&](std::uint32_t index) {
      const Passage& passage = city_.passages[index];
      return !passage.is_step_free && passage.level == level && passage.shape.contains(point);
    };
    crosses = crosses || is_on_steps({point, level}) || passage_index_.any_at(point, is_in_the_way);
  });
  return crosses;
}

std::vector<const Passage*> Atlas::passages_near(const Box& box, Level level) const {
  std::vector<const Passage*> passages;
  for (const std::uint32_t index : passage_index_.overlapping(box)) {
    if (city_.passages[index].level == level) passages.push_back(&city_.passages[index]);
  }
  return passages;
}

std::vector<Segment> Atlas::one_way_lines_near(const Box& box, Level level) const {
  std::vector<Segment> lines;
  for (const Passage* passage : passages_near(box, level)) {
    std::ranges::copy_if(passage->one_way_lines, std::back_inserter(lines),
                         [&](const Segment& line) { return line.bounds().overlaps(box); });
  }
  return lines;
}

std::optional<Vec2> Atlas::conveyor_velocity_at(Position at) const {
  std::optional<Vec2> velocity;
  conveyor_index_.for_each_at(at.point, [&](std::uint32_t index) {
    const Passage& conveyor = city_.passages[index];
    velocity = velocity.value_or(Vec2{});
    if (conveyor.level != at.level || !conveyor.shape.contains(at.point)) return;
    const auto separation = [&](const Segment& line) { return line.distance_to(at.point); };
    const Segment nearest = std::ranges::min(conveyor.one_way_lines, {}, separation);
    velocity = left_of(nearest.direction()) * conveyor.speed;
  });
  return velocity;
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
  constexpr float rounding = 0.01F;
  return !overlay_.any_patch_in(
      line.bounds().grown(rounding), level, [&](const CityEdit& edit, const Patch& patch) {
        return edit.kind == CityEdit::Kind::obstacle && !edit.object && blocks(patch);
      });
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
