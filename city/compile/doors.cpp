#include "city/compile/doors.h"

#include "base/region/region.h"

namespace throng::city {
namespace {

constexpr float doorstep_depth = 0.5F;
constexpr float longest_path = 40;
/// A door within this many metres of a sidewalk counts as being on the street.
constexpr float on_the_street = 10;

}  // namespace

DoorPlanner::DoorPlanner(Plan& plan, const StreetLines& lines, std::vector<Segment> obstacles)
    : plan_(plan),
      street_sides_(lines.street_sides),
      paths_(lines.paths),
      obstacles_(std::move(obstacles)) {}

DoorPlanner::Approach DoorPlanner::approach_to(SolidId building, const Segment& wall, Vec2 near,
                                               float longest) const {
  const float corner_share = std::min(doorstep_depth / wall.length(), 0.5F);
  const Vec2 door =
      wall.at(std::clamp(wall.share_nearest_to(near), corner_share, 1 - corner_share));
  const Vec2 doorstep = door + right_of(wall.direction()) * doorstep_depth;
  const auto is_open = [&](Vec2 point) { return !obstacles_.crosses({doorstep, point}); };

  Approach approach{{building, door, doorstep}};
  for (const auto& [walkways, penalty] :
       {std::pair{&street_sides_, 0.0F}, {&paths_, on_the_street}}) {
    const float reach = std::min({longest, approach.cost, longest_path + penalty}) - penalty;
    if (reach <= 0) continue;
    if (const auto point = walkways->nearest(doorstep, reach, is_open)) {
      approach.walkway = point;
      approach.cost = distance(doorstep, *point) + penalty;
    }
  }
  return approach;
}

void DoorPlanner::add(const Approach& approach, bool is_fallback) {
  constexpr float half_width = 1.1F;
  const Entrance& entrance = approach.entrance;
  const std::array path{entrance.doorstep, approach.walkway.value_or(entrance.doorstep)};
  // An authored city gets no ground beyond what its designer drew.
  if (!plan_.city.is_drawn)
    plan_.add({AreaKind::walking_area, "", ground_level, Region::along(path, half_width).shape()},
              Ground::open);
  plan_.doors.push_back({entrance, is_fallback});
  by_building_[entrance.building].push_back(approach);
}

void DoorPlanner::add_mapped(SolidId building, Vec2 position, std::string kind_of_door) {
  const Segment wall = plan_.city.solids[building].shape.edge_nearest_to(position);
  Approach approach = approach_to(building, wall, position, infinity);
  approach.entrance.kind_of_door = std::move(kind_of_door);
  add(approach, false);
  ++plan_.report.found["entrances"];
}

void DoorPlanner::add_for_sites() {
  for (const Site& site : plan_.sites) {
    const bool may_infer = !plan_.city.is_drawn || !by_building_.contains(site.building);
    if (site.form == Site::Form::in_building && may_infer)
      add_for_tenant(site.building, site.place.position.point);
  }
  for (const Site& site : plan_.sites) {
    if (site.building) add_fallback(site.building);
  }
}

void DoorPlanner::add_for_tenant(SolidId building, Vec2 position) {
  constexpr float deepest_shop = 12;
  constexpr float door_spacing = 12;
  const Segment wall = plan_.city.solids[building].shape.edge_nearest_to(position);
  const auto is_near = [&](const Approach& other) {
    return distance(other.entrance.door, wall.nearest_to(position)) < door_spacing;
  };
  const std::vector<Approach>& doors = by_building_[building];
  if (wall.distance_to(position) > deepest_shop || std::any_of(doors.begin(), doors.end(), is_near))
    return;
  const Approach approach = approach_to(building, wall, position, 2 * on_the_street);
  if (!approach.walkway) return;
  add(approach, false);
  ++plan_.report.inferred["entrances"];
}

void DoorPlanner::add_fallback(SolidId building) {
  constexpr float shortest_wall = 1.5F;
  constexpr float spacing = 12;
  float to_beat = infinity;
  for (const Approach& door : by_building_[building]) {
    to_beat = std::min(to_beat, door.cost);
  }
  if (to_beat <= on_the_street) return;

  Approach best{.cost = to_beat};
  plan_.city.solids[building].shape.for_each_edge([&](const Segment& wall) {
    if (wall.length() < shortest_wall) return;
    for_each_sample(wall, spacing, [&](Vec2 point) {
      const Approach approach = approach_to(building, wall, point, best.cost);
      if (approach.cost < best.cost) best = approach;
    });
  });
  if (!best.walkway) return;
  add(best, true);
  ++plan_.report.inferred["entrances"];
}

}  // namespace throng::city
