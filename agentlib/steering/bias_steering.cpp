#include "agentlib/steering/bias_steering.h"

namespace throng::agentlib {
namespace {

/// A move is blocked if it meets a wall within this many metres.
constexpr float move_probe_length = 1.2F;

/// Whether votes are ignored for now, because the person has got no closer to the goal for too
/// long. This keeps behaviours from trapping a person in a corner.
bool are_votes_overruled(Person& person, Tick now) {
  constexpr Tick timeout = 5 * ticks_per_second;
  constexpr Tick overrule_duration = 10 * ticks_per_second;
  const bool has_a_goal =
      person.activity == Activity::walking || person.activity == Activity::settling;
  if (has_a_goal && now >= person.progress_at + timeout)
    person.edit_cold().steering_bias->overruled_until = now + overrule_duration;
  return now < person.steering_bias()->overruled_until;
}

}  // namespace

Election nominate_moves(const Person& person, const Body& body, const city::Atlas& atlas) {
  const SteeringBias& bias = *person.steering_bias();
  Election election = move_election(bias, body.position, body.heading);
  for (Nominee& nominee : std::span(election.nominees).subspan(1)) {
    const Vec2 direction = rotated_by_degrees(bias.route_direction, nominee.turn);
    const Segment line{body.position, body.position + direction * move_probe_length};
    nominee.is_blocked =
        nominee.speed > 0 && (!atlas.walls(body.level).is_clear(line) ||
                              (!person.can_use_stairs() && atlas.crosses_steps(line, body.level)));
  }
  return election;
}

void apply_steering_bias(Person& person, const Body& body, const SteeringContext& context,
                         Steering& steering) {
  constexpr Tick vote_interval = 2;
  SteeringBias& bias = *person.edit_cold().steering_bias;
  const bool is_moving = steering.desired_speed > 0;
  const float usual_speed = is_moving ? steering.desired_speed : person.free_speed();
  bias.route_direction = unit(is_moving ? steering.aim - body.position : body.heading);
  if (bias.route_direction == Vec2{}) bias.route_direction = {1, 0};
  bias.route_speed = is_moving ? 1 : 0;
  steering.desired_speed *= bias.speed_factor;
  if (bias.ballots.empty() || steering.level || person.activity == Activity::steered ||
      steering.progress == Progress::at_door)
    return;
  steering.ticks = std::min(steering.ticks, vote_interval);
  if (are_votes_overruled(person, context.tick)) return;

  Election election = nominate_moves(person, body, context.atlas);
  const Nominee& winner = election.tally();
  if (&winner == election.nominees.data()) return;
  if (winner.turn != 0 || bias.route_speed == 0)
    steering.aim = body.position +
                   rotated_by_degrees(bias.route_direction, winner.turn) * (2 * move_probe_length);
  steering.desired_speed =
      std::min(usual_speed * winner.speed * bias.speed_factor, model::fastest_speed);
  steering.facing = {};
}

}  // namespace throng::agentlib
