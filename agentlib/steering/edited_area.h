#pragma once

#include <algorithm>
#include <vector>

#include "city/model/overlay.h"
#include "city/model/routes/packed_route.h"

namespace throng::agentlib {

/// Tests routes against a change to the city.
class EditedArea {
 public:
  explicit EditedArea(const city::CityEdit& city_edit) : city_edit_(city_edit) {
    for (const city::Patch& patch : city_edit.patches) {
      bounds_.push_back(patch.shape.bounds().grown(route_margin));
    }
  }

  /// Whether the route, from that leg on, crosses the changed ground or ends at an affected door.
  bool blocks(const city::PackedRoute& route, std::size_t from_leg) const {
    for (std::size_t leg = from_leg; leg < route.waypoints.size(); ++leg) {
      for (std::size_t i = 0; i < bounds_.size(); ++i) {
        const Segment line = route.leg_to(leg);
        if (line.bounds().overlaps(bounds_[i]) && clip(line, bounds_[i]) &&
            city_edit_.patches[i].is_near(line, route.waypoints[leg].level, route_margin))
          return true;
      }
    }
    return std::ranges::find(city_edit_.doors, route.entrance) != city_edit_.doors.end();
  }

 private:
  /// How far people may stray from a route's legs, in metres.
  static constexpr float route_margin = 1;

  const city::CityEdit& city_edit_;
  /// One box for each patch of the change.
  std::vector<Box> bounds_;
};

}  // namespace throng::agentlib
