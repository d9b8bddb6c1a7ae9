#include "city/compile/city_draft.h"

#include "base/region/region.h"
#include "base/text.h"

namespace throng::city {

void CityDraft::add(RawArea raw_area, GroundEffect effect) {
  ground.push_back({effect, raw_area.level, raw_area.shape});
  raw_areas.push_back(std::move(raw_area));
}

void CityDraft::try_import(const std::function<void()>& import_one) {
  try {
    import_one();
  } catch (const GeometryError&) {
    ++report.left_out["objects whose shapes cannot be worked with"];
  }
}

Box CityDraft::extent() const {
  Box box;
  for (const RawArea& raw_area : raw_areas) {
    box.add(raw_area.shape.bounds());
  }
  return box;
}

std::vector<Vec2> points_over(const Box& box) {
  constexpr float max_points_across = 300;
  const float spacing = std::max(1.0F, std::max(box.size().x, box.size().y) / max_points_across);
  std::vector<Vec2> points;
  for_each_sample({box.low, {box.low.x, box.high.y}}, spacing, [&](Vec2 west) {
    for_each_sample({west, {box.high.x, west.y}}, spacing,
                    [&](Vec2 point) { points.push_back(point); });
  });
  return points;
}

CityDraft draft_floor(const Shape& floor, const Origin& origin) {
  CityDraft draft{.city = {.origin = origin, .is_authored = true},
                  .blocks = {{"", "", floor}},
                  .spawn_candidates = points_over(floor.bounds())};
  draft.add({AreaKind::walking_area, "", ground_level, floor}, GroundEffect::passage);
  return draft;
}

PlaceActivities activities_at(std::string_view kind) {
  using enum PlaceActivity;
  static const std::vector<std::pair<PlaceActivity, std::string_view>> kinds_by_activity{
      {play, "park playground pitch garden common stadium sports_centre recreation_ground"},
      {sit, "park garden square cafe restaurant pub bar library bench picnic_table picnic_site"},
      {shop,
       "shop supermarket bakery convenience kiosk mall department_store marketplace pharmacy "
       "retail"},
      {eat, "cafe restaurant fast_food bakery pub food_court ice_cream"},
      {learn, "school kindergarten college university library"},
      {visit, "museum gallery attraction theatre cinema arts_centre zoo viewpoint artwork stadium"},
      {work, "office commercial industrial bank"},
      {live, "home hotel hostel"},
      {worship, "place_of_worship church chapel cathedral mosque temple synagogue"},
      {wait, "bus_stop tram_stop station"},
  };
  PlaceActivities found = 0;
  for (const auto& [activity, list] : kinds_by_activity) {
    if (std::ranges::count(split(list, ' '), kind) > 0) found |= mask_of(activity);
  }
  return found;
}

Site site_of_area(std::string name, const std::string& kind, Shape shape, Level level) {
  const Position position{Region(shape).inner_point(), level};
  return {.place = {std::move(name), kind, std::move(shape), position, activities_at(kind)}};
}

Site site_of_point(std::string name, const std::string& kind, Position position, SolidId building) {
  constexpr float extent = 0.2F;
  if (building) position.level = ground_level;
  const Shape shape = Shape::disc(position.point, extent);
  const Site::Form form = building ? Site::Form::in_building : Site::Form::open_point;
  return {{std::move(name), kind, shape, position, activities_at(kind)}, form, building};
}

}  // namespace throng::city
