#include "agentlib/steering/stair_steering.h"

#include "agentlib/core/walking_parameters.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// The headway factor at which people of this speed pass this flow. The time that a metre of width
/// takes for one person is that for their body to pass, plus that for the gap behind them.
float headway_factor_for(float speed, float flow) {
  // Both are measured on the stair of the validation: in square metres, and in metre-seconds.
  constexpr float min_gap = 0.1F;
  return 0.28F / std::max(1 / flow - 0.225F - 0.19F / speed, min_gap);
}

}  // namespace

void slow_on_stairs(Person& /*person*/, const Body& body, const SteeringContext& context,
                    Steering& steering) {
  const city::Atlas& atlas = context.atlas;
  const Position at{body.position, body.level};
  if (steering.desired_speed <= 0 || !atlas.is_near_steps(at)) return;
  steering.ticks = std::min(steering.ticks, short_steering_interval);
  if (!atlas.is_on_steps(at)) return;
  const Vec2 ahead = body.position + unit(steering.aim - body.position) * (step_length / 2);
  const bool is_descending = atlas.height_at({ahead, body.level}) < atlas.height_at(at);
  const WalkingParameters& parameters = context.parameters;
  const float speed = is_descending ? parameters.downstairs_speed : parameters.upstairs_speed;
  const float flow = is_descending ? parameters.downstairs_flow : parameters.upstairs_flow;
  steering.desired_speed *= speed / model::mean_speed;
  steering.headway_factor *= headway_factor_for(speed, flow);
}

}  // namespace throng::agentlib
