#include "city/model/route.h"

namespace throng::city {

Vec2 Route::forward_at(std::size_t index) const {
  const Vec2 here = waypoints[index].point;
  const Vec2 in = index > 0 ? unit(here - waypoints[index - 1].point) : Vec2{};
  const Vec2 out = index + 1 < waypoints.size() ? unit(waypoints[index + 1].point - here) : Vec2{};
  return unit(in + out);
}

Segment Route::gate_at(std::size_t index) const {
  const Waypoint& waypoint = waypoints[index];
  const Vec2 right = right_of(forward_at(index));
  return {waypoint.point - right * waypoint.room_left,
          waypoint.point + right * waypoint.room_right};
}

float Route::length() const {
  float total = 0;
  for (std::size_t i = 1; i < waypoints.size(); ++i) {
    total += distance(waypoints[i - 1].point, waypoints[i].point);
  }
  return total;
}

}  // namespace throng::city
