// The ground that smart objects take up. It becomes obstacles of the overlay, so that bodies,
// routes and fields all meet the same walls.
#pragma once

#include <functional>

#include "base/file_formats.h"
#include "city/model/atlas.h"

namespace throng::city {

inline constexpr Section footprints_blob{"footprints"};
inline constexpr Section city_changes_blob{"city changes"};

struct Footprint {
  ObjectId object;
  std::vector<Level> levels;
  Vec2 origin;
  /// The unit direction of the object's x axis.
  Vec2 front{1, 0};
  /// In the object's axes. An object that has gone has none.
  std::vector<Box> boxes;
  /// Routes lead into the object, so it has walls at its back and its sides only.
  bool is_open_at_front = false;
  /// Nobody chose to block a way with the object, so it is no obstacle where it would.
  bool spares_ways = false;

  THRONG_FIELDS(object, levels, origin, front, boxes, is_open_at_front, spares_ways);
};

/// Replaces the objects' obstacles, one after another. `apply` must apply a change to the atlas.
void place_footprints(std::span<const Footprint> footprints, const Atlas& atlas,
                      const std::function<void(const Change&)>& apply);

}  // namespace throng::city
