#include "city/import/gtfs/service_area.h"

#include <numbers>

#include "city/model/timetable.h"

namespace throng::city {

ServiceArea::ServiceArea(LonLat centre, std::vector<Segment> ways)
    : centre_(centre),
      projection_(centre),
      ways_(std::move(ways)),
      index_(BoxIndex::of(ways_, [](const Segment& way) { return way.bounds(); })) {
  for (const Segment& way : ways_) {
    extent_.add(way.bounds().grown(Timetable::max_stop_distance));
  }
}

ServiceArea::Reach ServiceArea::reach_of(LonLat stop) const {
  if (length(offset_between(centre_, stop)) > 2 * max_coordinate) return Reach::off_the_map;
  const Vec2 point = projection_.to_local(stop);
  if (!extent_.contains(point)) return Reach::off_the_map;
  const auto is_beside = [&](std::uint32_t way) {
    return ways_[way].distance_to(point) <= Timetable::max_stop_distance;
  };
  return std::ranges::any_of(index_.overlapping(Box::around(point, Timetable::max_stop_distance)),
                             is_beside)
             ? Reach::beside_a_way
             : Reach::out_of_reach;
}

Vec2 offset_between(LonLat from, LonLat to) {
  constexpr double metres_per_degree = 111'195;
  const double shrinkage = std::cos((from.lat + to.lat) / 2 * std::numbers::pi / 180);
  return {
      static_cast<float>(std::remainder(to.lon - from.lon, 360) * shrinkage * metres_per_degree),
      static_cast<float>((to.lat - from.lat) * metres_per_degree)};
}

}  // namespace throng::city
