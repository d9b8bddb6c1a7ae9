#include "agentlib/steering/edited_area.h"

#include <algorithm>

namespace throng::agentlib {
namespace {

/// How far people may stray from a route's legs, in metres.
constexpr float route_margin = 1;

}  // namespace

EditedArea::EditedArea(const city::CityEdit& city_edit) : city_edit_(city_edit) {
  for (const city::Patch& patch : city_edit.patches) {
    bounds_.push_back(patch.shape.bounds().grown(route_margin));
  }
}

bool EditedArea::blocks(const city::PackedRoute& route, std::size_t from_leg) const {
  for (std::size_t leg = from_leg; leg < route.waypoints.size(); ++leg) {
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      const Segment line = route.leg_to(leg);
      if (clip(line, bounds_[i]) &&
          city_edit_.patches[i].is_near(line, route.waypoints[leg].level, route_margin))
        return true;
    }
  }
  return std::ranges::find(city_edit_.doors, route.entrance) != city_edit_.doors.end();
}

}  // namespace throng::agentlib
