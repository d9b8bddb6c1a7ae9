#include "agentlib/steering/stair_steering.h"

#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {

void slow_on_stairs(Person& /*person*/, const Body& body, const SteeringContext& context,
                    Steering& steering) {
  const city::Atlas& atlas = context.atlas;
  const Position at{body.position, body.level};
  if (steering.desired_speed <= 0 || !atlas.is_near_steps(at)) return;
  steering.ticks = std::min(steering.ticks, short_steering_interval);
  if (!atlas.is_on_steps(at)) return;
  const Vec2 ahead = body.position + unit(steering.aim - body.position) * (step_length / 2);
  const bool is_descending = atlas.height_at({ahead, body.level}) < atlas.height_at(at);
  steering.desired_speed *=
      is_descending ? model::downstairs_speed_factor : model::upstairs_speed_factor;
}

}  // namespace throng::agentlib
