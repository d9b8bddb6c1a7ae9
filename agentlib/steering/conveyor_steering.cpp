#include "agentlib/steering/conveyor_steering.h"

namespace throng::agentlib {

void ride_conveyor(Person& /*person*/, const Body& body, const SteeringContext& context,
                   Steering& steering) {
  constexpr float aim_distance = 2;
  const std::optional<Vec2> belt = context.atlas.conveyor_velocity_at({body.position, body.level});
  if (!belt || (*belt == Vec2{} && steering.desired_speed <= 0)) return;
  steering.ticks = std::min(steering.ticks, short_steering_interval);
  if (*belt == Vec2{}) return;
  if (steering.desired_speed <= 0 || dot(steering.aim - body.position, *belt) <= 0) {
    steering.aim = body.position + unit(*belt) * aim_distance;
    steering.desired_speed = 0;
    steering.facing = {};
  }
  steering.desired_speed = std::min(steering.desired_speed + length(*belt), model::fastest_speed);
}

}  // namespace throng::agentlib
