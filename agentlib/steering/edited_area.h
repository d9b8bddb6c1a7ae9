#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "base/box_index.h"
#include "city/model/overlay.h"
#include "city/model/routes/packed_route.h"

namespace throng::agentlib {

/// Tests routes against a change to the city.
class EditedArea {
 public:
  explicit EditedArea(const city::CityEdit& city_edit)
      : patches_(city_edit.patches),
        patch_index_(BoxIndex::of(
            patches_,
            [](const city::Patch& patch) { return patch.shape.bounds().grown(route_margin); })),
        doors_(city_edit.doors.begin(), city_edit.doors.end()) {
    if (!city_edit.after_hours) return;
    places_.insert(city_edit.after_hours->places.begin(), city_edit.after_hours->places.end());
    lifts_ = city_edit.after_hours->lifts;
  }

  /// Whether the route, from that leg on, crosses the changed ground, takes an affected lift, or
  /// ends at an affected door or place.
  bool blocks(const city::PackedRoute& route, std::size_t from_leg) const {
    if (doors_.contains(route.entrance) || places_.contains(route.place)) return true;
    if (patches_.empty() && lifts_.empty()) return false;
    for (std::size_t leg = from_leg; leg < route.waypoints.size(); ++leg) {
      const Segment line = route.leg_to(leg);
      const city::Waypoint end = route.waypoints[leg];
      const auto is_taken = [&](Vec2 lift) { return distance(lift, end.point) < route_margin; };
      if (end.is_shaft && std::ranges::any_of(lifts_, is_taken)) return true;
      for (const std::uint32_t index : patch_index_.overlapping(line.bounds())) {
        if (patches_[index].is_near(line, end.level, route_margin)) return true;
      }
    }
    return false;
  }

 private:
  /// How far people may stray from a route's legs, in metres.
  static constexpr float route_margin = 1;

  const std::vector<city::Patch>& patches_;
  BoxIndex patch_index_;
  std::set<EntranceId> doors_;
  std::set<PlaceId> places_;
  std::vector<Vec2> lifts_;
};

}  // namespace throng::agentlib
