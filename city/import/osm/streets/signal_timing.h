#pragma once

#include "city/import/osm/streets/road_nodes.h"
#include "city/model/city.h"

namespace throng::city {

/// The first light that a driver passes on leaving a junction, or the last on the way in.
struct ArmLight {
  std::size_t light = 0;
  /// The direction from the junction to the light.
  Vec2 direction;
  /// Whether vehicles enter the junction by this arm.
  bool is_entry = true;
};

/// Gives each light an offset and a stage. Nearby lights share their timing, and arms of one of
/// `junctions` share a stage only if they are opposite each other.
void time_signals(std::span<Prop> lights, std::span<const std::vector<ArmLight>> junctions);

}  // namespace throng::city
