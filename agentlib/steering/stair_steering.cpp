#include "agentlib/steering/stair_steering.h"

#include "agentlib/core/walking_parameters.h"
#include "agentlib/steering/route_follower.h"

namespace throng::agentlib {
namespace {

/// The headway factor at which people of this speed pass this flow. It inverts a curve that matches
/// the step on a stair 2 m wide: 1 / flow^2 = speed_term / speed + headway_term / factor^2.
float headway_factor_for(float speed, float flow) {
  constexpr float speed_term = 0.35F;
  constexpr float headway_term = 0.235F;
  constexpr float max_factor = 2;
  const float left = 1 / square(flow) - speed_term / speed;
  return std::sqrt(headway_term / std::max(left, headway_term / square(max_factor)));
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
