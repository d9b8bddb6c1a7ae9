#include "viewer/core/session/landmark_index.h"

#include <set>

#include "base/text.h"

namespace throng::viewer {
namespace {

using city::AreaKind;

Landmark street_landmark(const city::Atlas& atlas, const city::Area& area) {
  Segment longest;
  area.shape.for_each_edge([&](const Segment& edge) {
    if (edge.length() > longest.length()) longest = edge;
  });
  const Vec2 point = longest.at(0.5F) + left_of(longest.direction());
  return {atlas.city().display_name(area), "street",
          with_z(point, atlas.height_at({point, area.level})), longest.direction(),
          longest.length()};
}

Landmark place_landmark(const city::Atlas& atlas, PlaceId id) {
  constexpr float door_label_height = 3;
  const city::Place& place = atlas.city().places[id];
  const float extent = std::sqrt(std::max(place.shape.area(), 0.0F));
  Landmark landmark{
      place.name, place.kind, with_z(place.position.point, atlas.height_at(place.position) + 2),
      {},         extent,     id};
  const city::Entrance* entrance = entrance_of(place, atlas.city());
  if (entrance == nullptr) return landmark;
  const city::Solid& building = atlas.city().solids[entrance->building];
  const bool is_whole_building = square(extent) > building.shape.area() / 2;
  constexpr float clearance = 5;
  landmark.point = is_whole_building ? with_z(place.position.point, building.height + clearance)
                                     : with_z(entrance->doorstep, door_label_height);
  if (!is_whole_building) landmark.extent = std::min(extent, 8.0F);
  return landmark;
}

}  // namespace

const city::Entrance* entrance_of(const city::Place& place, const city::City& city) {
  if (place.access_points.empty() || !place.access_points.front().entrance) return nullptr;
  return &city.entrances[place.access_points.front().entrance];
}

std::string name_or_address(const city::Place& place, const city::Atlas& atlas) {
  constexpr float max_street_distance = 10;
  if (!place.name.empty()) return place.name;
  std::string text =
      (place.kind.find_first_of("aeiou") == 0 ? "an " : "a ") + underscores_to_spaces(place.kind);
  const Vec2 door =
      place.access_points.empty() ? place.position.point : place.access_points.front().point;
  for (const AreaId id : atlas.leaves_near(Box::around(door, max_street_distance))) {
    const city::Area& area = atlas.city().areas[id];
    if (is_street_part(area.kind) && !atlas.city().display_name(area).empty() &&
        area.shape.edge_nearest_to(door).distance_to(door) < max_street_distance)
      return text + " on " + atlas.city().display_name(area);
  }
  return text;
}

LandmarkIndex::LandmarkIndex(const city::Atlas& atlas) {
  const city::City& city = atlas.city();
  for (const city::Area& area : city.areas) {
    if (!is_leaf(area.kind) || area.shape.empty()) continue;
    if (may_use(city::TravelMode::pedestrian, area.kind)) bounds_.add(area.shape.bounds());
    const bool is_way = area.kind == AreaKind::roadway || area.kind == AreaKind::shared_street;
    if (is_way && area.level >= ground_level && !city.display_name(area).empty())
      landmarks_.push_back(street_landmark(atlas, area));
  }
  if (bounds_.empty()) bounds_ = Box::around({}, 10);
  for (const PlaceId id : city.places.ids()) {
    if (!city.places[id].name.empty()) landmarks_.push_back(place_landmark(atlas, id));
  }
  std::ranges::stable_sort(landmarks_, std::greater(), &Landmark::extent);
  for (const Landmark& landmark : landmarks_) {
    keys_.push_back({fold(landmark.name), fold(landmark.kind)});
  }
}

std::vector<const Landmark*> LandmarkIndex::search(std::string_view text, std::size_t limit) const {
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
    if (found.size() < limit) found.push_back(landmark);
  }
  return found;
}

}  // namespace throng::viewer
