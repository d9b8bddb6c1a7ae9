#pragma once

#include "base/id.h"
#include "base/position.h"
#include "base/shape.h"
#include "city/model/opening_hours.h"

namespace throng::city {

/// A piece of ground on one level.
struct Patch {
  Level level = ground_level;
  Shape shape;

  bool contains(Position at) const { return at.level == level && shape.contains(at.point); }
  /// Whether a line on level `on` enters the patch or comes within `margin` of it.
  bool is_near(const Segment& line, Level line_level, float margin) const;
  bool operator==(const Patch& other) const {
    return level == other.level && shape.rings == other.shape.rings;
  }
  THRONG_FIELDS(level, shape);
};

/// Whatever is closed to walkers outside the same opening hours.
struct TimedClosure {
  OpeningHours open;
  std::vector<Patch> patches;
  std::vector<EntranceId> doors;
  std::vector<PlaceId> places;
  /// The points of the lifts' shafts.
  std::vector<Vec2> lifts;

  THRONG_FIELDS(open, patches, doors, places, lifts);
};

}  // namespace throng::city
