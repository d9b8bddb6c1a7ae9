#include "agentlib/barrier.h"

#include <algorithm>

namespace throng::agentlib {
namespace {

/// How far people may stray from a route's legs, in metres.
constexpr float straying = 1;

}  // namespace

Barrier::Barrier(const city::Alteration& alteration) : alteration_(alteration) {
  for (const city::Patch& patch : alteration.patches) {
    bounds_.push_back(patch.shape.bounds().grown(straying));
  }
}

bool Barrier::spoils(const city::PackedRoute& route, std::size_t from_leg) const {
  for (std::size_t leg = from_leg; leg < route.waypoints.size(); ++leg) {
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      const Segment line = route.leg_to(leg);
      if (clip(line, bounds_[i]) &&
          alteration_.patches[i].is_near(line, route.waypoints[leg].level, straying))
        return true;
    }
  }
  return std::ranges::find(alteration_.doors, route.entrance) != alteration_.doors.end();
}

}  // namespace throng::agentlib
