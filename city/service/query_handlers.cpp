#include "city/service/query_handlers.h"

#include "base/error.h"
#include "base/text.h"
#include "proto/geometry.h"

namespace throng::city {
namespace {

/// Returns the places whose names equal the text, followed by those whose names contain it.
std::vector<PlaceId> places_named(const City& city, const std::string& text,
                                  proto::PlaceList& list) {
  const std::string wanted = fold(text);
  std::array<std::vector<PlaceId>, 2> by_match;
  NearMatch match(text);
  for (const PlaceId id : city.places.ids()) {
    const std::string name = fold(city.places[id].name);
    if (name.find(wanted) != std::string::npos) by_match[name == wanted ? 0 : 1].push_back(id);
    match.consider(city.places[id].name);
  }
  if (by_match[0].empty()) list.set_suggestion(match.best());
  by_match[0].insert(by_match[0].end(), by_match[1].begin(), by_match[1].end());
  return by_match[0];
}

}  // namespace

Position checked_position(const proto::Point& point) {
  const Position position = proto::position_of(point);
  if (!is_in_range(position.point))
    throw InputError("({}, {}) is outside the city", point.x(), point.y());
  return position;
}

proto::Location answer(const LiveCity& city, const proto::Locate& request) {
  const Position at = checked_position(request.point());
  const Origin& origin = city.atlas().city().origin;
  proto::Location location;
  location.set_x(origin.x + at.point.x);
  location.set_y(origin.y + at.point.y);
  location.set_z(city.atlas().height_at(at));
  location.set_level(at.level);
  location.set_area(city.atlas().area_at(at).value);
  if (origin.is_georeferenced) {
    const LonLat place = Projection(origin.lon_lat).to_lon_lat(at.point.x, at.point.y);
    location.set_lon(place.lon);
    location.set_lat(place.lat);
  }
  for (const EnclosingArea& enclosing : city.atlas().enclosing_areas(at)) {
    proto::to_wire(enclosing.name, enclosing.kind, *location.add_places());
  }
  return location;
}

proto::InPlace answer(const LiveCity& city, const proto::IsInPlace& request) {
  const PlaceId id{request.place()};
  if (!city.atlas().city().places.contains(id))
    throw InputError("there is no place number {}", id.value);
  const Place& place = city.atlas().city().places[id];
  proto::InPlace answer;
  answer.set_tag(request.tag());
  answer.set_inside(place.contains(checked_position(request.point())));
  proto::to_wire(place.name, place.kind, *answer.mutable_place());
  return answer;
}

proto::PlaceList answer(const LiveCity& city, const proto::ListPlaces& request) {
  const Atlas& atlas = city.atlas();
  const std::string kind = fold(request.kind());
  const std::string activity = fold(request.activity());
  proto::PlaceList list;
  std::vector<PlaceId> ids;
  if (request.name().empty()) {
    for (const PlaceId id : atlas.city().places.ids()) {
      ids.push_back(id);
    }
  } else {
    ids = places_named(atlas.city(), request.name(), list);
  }
  for (const PlaceId id : ids) {
    const Place& place = atlas.city().places[id];
    const std::vector<std::string_view> activities = names_of(place.activities);
    if (!kind.empty() && fold(place.kind) != kind) continue;
    if (!activity.empty() && std::ranges::count(activities, activity) == 0) continue;
    proto::PlaceList::Entry& entry = *list.add_places();
    entry.set_place(id.value);
    entry.set_name(place.name);
    entry.set_kind(place.kind);
    entry.set_reachable(!place.access_points.empty());
    proto::to_wire(atlas.meeting_point(id), *entry.mutable_meeting_point());
    for (const std::string_view name : activities) {
      entry.add_activities(std::string(name));
    }
  }
  return list;
}

proto::AreaList answer(const LiveCity& city, const proto::ListAreas& request) {
  const Table<AreaId, Area>& areas = city.atlas().city().areas;
  if (!areas.contains({request.within()}))
    throw InputError("there is no area number {}", request.within());
  const std::string kind = fold(request.kind());
  std::vector<bool> is_within(areas.size());
  is_within[request.within()] = true;
  proto::AreaList list;
  for (const AreaId id : areas.ids()) {
    const Area& area = areas[id];
    if (!area.parent || !is_within[area.parent.value]) continue;
    is_within[id.value] = !kind.empty();
    if (!kind.empty() && fold(name_of(area.kind)) != kind) continue;
    proto::AreaList::Entry& entry = *list.add_areas();
    entry.set_area(id.value);
    entry.set_parent(area.parent.value);
    proto::to_wire(area.name, name_of(area.kind), *entry.mutable_label());
    entry.set_level(area.level);
    entry.set_synchronise(is_conflict_area(area.kind));
    for (const TravelMode travel_mode : all_travel_modes) {
      if (is_leaf(area.kind) && may_use(travel_mode, area.kind))
        entry.add_travellers(static_cast<proto::Traveller>(travel_mode));
    }
    for (const std::string_view activity : names_of(area.activities)) {
      entry.add_activities(std::string(activity));
    }
    if (request.with_shapes()) proto::to_wire(area.shape, *entry.mutable_shape());
  }
  return list;
}

proto::Sight answer(const LiveCity& city, const proto::HasLineOfSight& request) {
  constexpr float eye_height = 1.6F;
  const Position from = checked_position(request.from());
  const Position to = checked_position(request.to());
  const Atlas& atlas = city.atlas();
  const Segment line{from.point, to.point};
  // Between levels, the upper floor blocks the view if the difference in height is at least the eye
  // height.
  const bool is_level_enough =
      from.level == to.level || std::abs(atlas.height_at(from) - atlas.height_at(to)) < eye_height;
  proto::Sight sight;
  sight.set_clear(is_level_enough && atlas.is_in_sight(line, from.level) &&
                  atlas.is_in_sight(line, to.level));
  return sight;
}

proto::Refuges answer(const LiveCity& city, const proto::FindRefuges& request) {
  constexpr float default_radius = 50;
  constexpr int max_listed = 32;
  const Atlas& atlas = city.atlas();
  const Position near = checked_position(request.near());
  const float radius = request.radius() > 0 ? request.radius() : default_radius;
  const Refuge::Kind kind = request.shelter() ? Refuge::Kind::shelter : Refuge::Kind::cover;
  const auto threat = request.has_hidden_from()
                          ? std::optional(checked_position(request.hidden_from()).point)
                          : std::nullopt;
  proto::Refuges refuges;
  for (const Position position : atlas.refuges_near(near, radius, kind, threat, max_listed)) {
    proto::to_wire(position, *refuges.add_points());
  }
  return refuges;
}

}  // namespace throng::city
