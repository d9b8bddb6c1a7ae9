#include "city/compile/door_placer.h"

#include "base/region/region.h"

namespace throng::city {
namespace {

constexpr float doorstep_depth = 0.5F;
constexpr float max_path_length = 40;
/// A door within this many metres of a sidewalk counts as being on the street.
constexpr float street_distance = 10;

}  // namespace

DoorPlacer::DoorPlacer(CityDraft& draft, const StreetLines& lines, std::vector<Segment> obstacles)
    : draft_(draft),
      street_sides_(lines.street_sides),
      paths_(lines.paths),
      obstacles_(std::move(obstacles)) {}

DoorPlacer::DoorPath DoorPlacer::path_to(SolidId building, const Segment& wall, Vec2 near,
                                         float max_cost) const {
  const float corner_fraction = std::min(doorstep_depth / wall.length(), 0.5F);
  const Vec2 door =
      wall.at(std::clamp(wall.fraction_nearest_to(near), corner_fraction, 1 - corner_fraction));
  const Vec2 doorstep = door + right_of(wall.direction()) * doorstep_depth;
  const auto is_open = [&](Vec2 point) { return !obstacles_.crosses({doorstep, point}); };

  DoorPath door_path{{building, door, doorstep}};
  for (const auto& [walkways, penalty] :
       {std::pair{&street_sides_, 0.0F}, {&paths_, street_distance}}) {
    const float reach = std::min({max_cost, door_path.cost, max_path_length + penalty}) - penalty;
    if (reach <= 0) continue;
    if (const auto point = walkways->nearest(doorstep, reach, is_open)) {
      door_path.walkway = point;
      door_path.cost = distance(doorstep, *point) + penalty;
    }
  }
  return door_path;
}

void DoorPlacer::add(const DoorPath& door_path, bool is_fallback) {
  constexpr float half_width = 1.1F;
  const Entrance& entrance = door_path.entrance;
  const std::array path{entrance.doorstep, door_path.walkway.value_or(entrance.doorstep)};
  // An authored city gets no ground beyond what its designer drew.
  if (!draft_.city.is_authored)
    draft_.add({AreaKind::walking_area, "", ground_level, Region::along(path, half_width).shape()},
               GroundEffect::open);
  draft_.doors.push_back({entrance, is_fallback});
  by_building_[entrance.building].push_back(door_path);
}

void DoorPlacer::add_mapped(SolidId building, Vec2 position, std::string door_kind,
                            OpeningHours open) {
  const Segment wall = draft_.city.solids[building].shape.edge_nearest_to(position);
  DoorPath door_path = path_to(building, wall, position, infinity);
  door_path.entrance.door_kind = std::move(door_kind);
  add(door_path, false);
  draft_.doors.back().open = std::move(open);
  ++draft_.report.found["entrances"];
}

void DoorPlacer::add_closed(SolidId building, Vec2 position) {
  closed_[building].push_back(position);
}

void DoorPlacer::add_for_sites() {
  for (const Site& site : draft_.sites) {
    const bool may_infer = !draft_.city.is_authored || !by_building_.contains(site.building);
    if (site.form == Site::Form::in_building && may_infer)
      add_for_shop(site.building, site.place.position.point);
  }
  for (const Site& site : draft_.sites) {
    if (site.building) add_fallback(site.building);
  }
}

void DoorPlacer::add_for_shop(SolidId building, Vec2 position) {
  constexpr float max_shop_depth = 12;
  constexpr float door_spacing = 12;
  const Segment wall = draft_.city.solids[building].shape.edge_nearest_to(position);
  const auto is_near = [&](Vec2 door) {
    return distance(door, wall.nearest_to(position)) < door_spacing;
  };
  const std::vector<DoorPath>& doors = by_building_[building];
  if (std::ranges::any_of(doors, is_near,
                          [](const DoorPath& other) { return other.entrance.door; }))
    return;
  if (std::ranges::any_of(closed_[building], is_near)) return;
  if (wall.distance_to(position) > max_shop_depth) return;
  const DoorPath door_path = path_to(building, wall, position, 2 * street_distance);
  if (!door_path.walkway) return;
  add(door_path, false);
  ++draft_.report.inferred["entrances"];
}

void DoorPlacer::add_fallback(SolidId building) {
  constexpr float min_wall_length = 1.5F;
  constexpr float spacing = 12;
  constexpr float closed_door_margin = 3;
  DoorPath best;
  for (const DoorPath& door : by_building_[building]) {
    best.cost = std::min(best.cost, door.cost);
  }
  if (best.cost <= street_distance) return;
  draft_.city.solids[building].shape.for_each_edge([&](const Segment& wall) {
    if (wall.length() < min_wall_length) return;
    for_each_sample(wall, spacing, [&](Vec2 point) {
      const DoorPath door_path = path_to(building, wall, point, best.cost);
      const auto is_at = [&](Vec2 closed) {
        return distance(closed, door_path.entrance.door) < closed_door_margin;
      };
      if (door_path.cost < best.cost && std::ranges::none_of(closed_[building], is_at))
        best = door_path;
    });
  });
  if (!best.walkway) return;
  add(best, true);
  ++draft_.report.inferred["entrances"];
}

}  // namespace throng::city
