#include "city/model/atlas.h"

namespace throng::city {
namespace {

Box forecourt_of(const Entrance& entrance) {
  constexpr float reach = 2.5F;
  return Box::around(entrance.doorstep, reach);
}

}  // namespace

Atlas::Atlas(City city)
    : city_(std::move(city)),
      walls_(city_.walls),
      area_index_(BoxIndex::of(city_.areas, [](const Area& area) { return area.shape.bounds(); })),
      place_index_(
          BoxIndex::of(city_.places, [](const Place& place) { return place.shape.bounds(); })),
      entrance_index_(BoxIndex::of(city_.entrances, forecourt_of)) {
  for (const PlaceId id : city_.places.ids()) {
    const Place& place = city_.places[id];
    place_names_.add(id, place.name, place.kind, !place.accesses.empty());
  }
}

AreaId Atlas::area_at(Vec2 point) const {
  AreaId innermost = whole_city;
  for (const std::uint32_t index : area_index_.overlapping({point, point})) {
    const Area& area = city_.areas[{index}];
    if (area.kind > city_.areas[innermost].kind && area.shape.contains(point)) innermost = {index};
  }
  return innermost;
}

std::vector<Holder> Atlas::holders_of(Vec2 point) const {
  std::vector<std::pair<float, Holder>> by_size;
  for (const std::uint32_t index : place_index_.overlapping({point, point})) {
    const Place& place = city_.places[{index}];
    if (place.shape.contains(point))
      by_size.push_back({place.shape.area(), {place.name, place.kind}});
  }
  const AreaId innermost = area_at(point);
  for (const std::uint32_t index : entrance_index_.overlapping({point, point})) {
    const AreaId building = city_.entrances[{index}].building;
    if (building != innermost) by_size.push_back({0, {city_.areas[building].name, "entrance"}});
  }
  float size = 0;
  for (AreaId id = innermost; id; id = city_.areas[id].parent) {
    const Area& area = city_.areas[id];
    size = area.parent ? std::max(size, area.shape.area()) : infinity;
    by_size.push_back({size, {area.name, name_of(area.kind)}});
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

bool Atlas::has_standing_room(Vec2 point) const {
  constexpr float shoulder = 0.22F;
  return city_.is_walkable(point) && walls_.clearance(point) >= shoulder;
}

Vec2 Atlas::meeting_point(PlaceId id) const {
  const Place& place = city_.places[id];
  if (place.accesses.empty()) return place.position;
  const auto nearer = [&](const Access& a, const Access& b) {
    return distance_squared(a.point, place.position) < distance_squared(b.point, place.position);
  };
  return std::min_element(place.accesses.begin(), place.accesses.end(), nearer)->point;
}

}  // namespace throng::city
