#include "city/compile/plan.h"

#include "city/region.h"

namespace throng::city {

Plan::Plan(std::string city_name) {
  areas.add({.kind = AreaKind::city, .name = std::move(city_name)});
}

AreaId Plan::add_area(Area area, Ground effect) {
  ground.push_back({effect, area.shape});
  return areas.add(std::move(area));
}

Plan plan_floor(const Shape& floor, const Origin& origin) {
  Plan plan("");
  plan.origin = origin;
  plan.is_drawn_floor = true;
  plan.add_area({AreaKind::walking_area, whole_city, "", floor}, Ground::passage);

  constexpr float most_points_across = 300;
  const Box bounds = floor.bounds();
  const float spacing =
      std::max(1.0F, std::max(bounds.size().x, bounds.size().y) / most_points_across);
  for_each_sample({bounds.low, {bounds.low.x, bounds.high.y}}, spacing, [&](Vec2 west) {
    for_each_sample({west, {bounds.high.x, west.y}}, spacing,
                    [&](Vec2 point) { plan.street_points.push_back(point); });
  });
  return plan;
}

Site site_of_area(std::string name, std::string kind, Shape shape) {
  const Vec2 position = Region(shape).inner_point();
  return {.place = {std::move(name), std::move(kind), std::move(shape), position, {}}};
}

}  // namespace throng::city
