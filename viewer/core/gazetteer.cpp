#include "viewer/core/gazetteer.h"

#include <set>

#include "base/text.h"

namespace throng::viewer {
namespace {

using city::AreaKind;

Landmark stretch_of_street(const city::Atlas& atlas, const city::Area& area) {
  Segment longest;
  area.shape.for_each_edge([&](const Segment& edge) {
    if (edge.length() > longest.length()) longest = edge;
  });
  const Vec2 point = longest.at(0.5F) + left_of(longest.direction());
  return {atlas.city().display_name(area), "street",
          lifted(point, atlas.height_at({point, area.level})), longest.direction(),
          longest.length()};
}

Landmark landmark_of(const city::Atlas& atlas, PlaceId id) {
  constexpr float over_a_door = 3;
  const city::Place& place = atlas.city().places[id];
  const float extent = std::sqrt(std::max(place.shape.area(), 0.0F));
  Landmark landmark{
      place.name, place.kind, lifted(place.position.point, atlas.height_at(place.position) + 2),
      {},         extent,     id};
  if (place.accesses.empty() || !place.accesses.front().entrance) return landmark;
  const city::Entrance& entrance = atlas.city().entrances[place.accesses.front().entrance];
  const city::Solid& building = atlas.city().solids[entrance.building];
  const bool is_whole_building = square(extent) > building.shape.area() / 2;
  constexpr float over_the_roof = 5;
  landmark.point = is_whole_building ? lifted(place.position.point, building.height + over_the_roof)
                                     : lifted(entrance.doorstep, over_a_door);
  if (!is_whole_building) landmark.extent = std::min(extent, 8.0F);
  return landmark;
}

}  // namespace

std::string name_or_address(const city::Place& place, const city::Atlas& atlas) {
  constexpr float to_the_street = 10;
  if (!place.name.empty()) return place.name;
  std::string text = (place.kind.find_first_of("aeiou") == 0 ? "an " : "a ") + spaced(place.kind);
  const Vec2 door = place.accesses.empty() ? place.position.point : place.accesses.front().point;
  for (const AreaId id : atlas.leaves_near(Box::around(door, to_the_street))) {
    const city::Area& area = atlas.city().areas[id];
    if (belongs_to_a_street(area.kind) && !atlas.city().display_name(area).empty() &&
        area.shape.edge_nearest_to(door).distance_to(door) < to_the_street)
      return text + " on " + atlas.city().display_name(area);
  }
  return text;
}

Gazetteer::Gazetteer(const city::Atlas& atlas) {
  const city::City& city = atlas.city();
  for (const city::Area& area : city.areas) {
    if (!is_leaf(area.kind) || area.shape.empty()) continue;
    if (may_use(city::Traveller::pedestrian, area.kind)) bounds_.add(area.shape.bounds());
    const bool is_way = area.kind == AreaKind::roadway || area.kind == AreaKind::shared_street;
    if (is_way && area.level >= ground_level && !city.display_name(area).empty())
      landmarks_.push_back(stretch_of_street(atlas, area));
  }
  if (bounds_.empty()) bounds_ = Box::around({}, 10);
  for (const PlaceId id : city.places.ids()) {
    if (!city.places[id].name.empty()) landmarks_.push_back(landmark_of(atlas, id));
  }
  std::ranges::stable_sort(landmarks_, std::greater(), &Landmark::extent);
  for (const Landmark& landmark : landmarks_) {
    keys_.push_back({fold(landmark.name), fold(landmark.kind)});
  }
}

std::vector<const Landmark*> Gazetteer::search(std::string_view text, std::size_t most) const {
  const std::string wanted = fold(text);
  std::multimap<int, const Landmark*> by_rank;
  std::set<std::string_view> streets;
  for (std::size_t index = 0; index < landmarks_.size() && !wanted.empty(); ++index) {
    const auto& [name, kind] = keys_[index];
    const std::size_t at = name.find(wanted);
    if (at == std::string::npos && kind != wanted) continue;
    if (!landmarks_[index].place && !streets.insert(name).second) continue;
    by_rank.emplace(name == wanted ? 0 : at == 0 ? 1 : 2, &landmarks_[index]);
  }
  std::vector<const Landmark*> found;
  for (const auto& [rank, landmark] : by_rank) {
    if (found.size() < most) found.push_back(landmark);
  }
  return found;
}

}  // namespace throng::viewer
