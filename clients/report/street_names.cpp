#include "clients/report/street_names.h"

#include <fmt/format.h>

namespace throng::report {

std::string coordinates_of(const city::Atlas& atlas, Vec2 point) {
  const city::Origin& origin = atlas.city().origin;
  return fmt::format("{}, {}", std::llround(origin.x + point.x), std::llround(origin.y + point.y));
}

std::string street_at(const city::Atlas& atlas, Position spot) {
  const city::City& city = atlas.city();
  for (const city::EnclosingArea& holder : atlas.enclosing_areas(spot)) {
    if (holder.kind == "block" || holder.kind == "quarter" || holder.kind == "city") break;
    if (!holder.name.empty()) return std::string(holder.name);
  }
  const std::string* nearest = nullptr;
  float best = city.is_authored ? 8 : 60;
  const auto consider = [&](const std::string& name, const Shape& shape) {
    if (name.empty() || shape.empty()) return;
    const Segment edge = shape.edge_nearest_to(spot.point);
    const float gap = distance(spot.point, edge.at(edge.fraction_nearest_to(spot.point)));
    if (gap < best) std::tie(best, nearest) = std::pair(gap, &name);
  };
  for (const AreaId id : atlas.leaves_near(Box::around(spot.point, best))) {
    const city::Area& area = city.areas[id];
    if (city.is_authored || is_street_part(area.kind))
      consider(city.display_name(area), area.shape);
  }
  for (const PlaceId id : city.places.ids()) {
    if (!city.is_authored) break;
    consider(city.places[id].label(), city.places[id].shape);
  }
  if (nearest != nullptr) return *nearest;
  const float rounding_step = city.is_authored ? 10 : 50;
  const auto rounded = [&](double origin, float along) {
    return std::llround((origin + along) / rounding_step) * std::llround(rounding_step);
  };
  return fmt::format("around {}, {}", rounded(city.origin.x, spot.point.x),
                     rounded(city.origin.y, spot.point.y));
}

}  // namespace throng::report
