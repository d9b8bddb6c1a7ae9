#include "crowd/traffic/driving/vehicle.h"

namespace throng::traffic {

void Vehicle::validate_fields() const {
  // Drivers look ahead in steps of a metre or less, so the speed bounds their work.
  constexpr float max_speed = 300;
  constexpr PathOffset max_offset = 1e12;
  constexpr float max_road_width = 100;
  constexpr float rounding = 0.1F;
  if (number == 0) return THRONG_ASSERT(legs.empty() && vacated_lanes.empty());
  THRONG_ASSERT(kind.value < city::vehicle_kinds.count && !legs.empty());
  THRONG_ASSERT(speed >= 0 && speed <= max_speed && speed_factor > 0 && speed_factor <= 2);
  THRONG_ASSERT(std::abs(offset) < max_offset && offset < cleared_to + rounding);
  THRONG_ASSERT(legs.front().start - max_road_width < offset &&
                offset < legs.front().end + max_road_width);
  THRONG_ASSERT(std::ranges::is_sorted(legs, {}, &PathLeg::step) &&
                legs.back().step < route.size());
  THRONG_ASSERT(reserved.entry <= reserved.exit && next.entry <= next.exit);
  THRONG_ASSERT(std::ranges::is_sorted(crossings_ahead, {}, &CrossingAhead::stop_line));
  THRONG_ASSERT(free_distance >= 0 && std::abs(next_stop.along) < max_offset);
  if (lane_change.end <= offset) return;
  THRONG_ASSERT(lane_change.start <= offset && lane_change.start + 1 < lane_change.end);
  THRONG_ASSERT(lane_change.end - lane_change.start < max_coordinate);
  THRONG_ASSERT(std::abs(lane_change.left) < max_road_width);
}

}  // namespace throng::traffic
