#include "agentlib/sway_review.h"

namespace throng::agentlib {
namespace {

/// A move is blocked if it meets a wall within this many metres.
constexpr float stride_ahead = 1.2F;

/// Whether votes are ignored for now, because the person has got no closer to the goal for too
/// long. This keeps behaviours from trapping a person in a corner.
bool has_lost_patience(Person& person, Tick now) {
  constexpr Tick patience = 5 * ticks_per_second;
  constexpr Tick pressing_on = 10 * ticks_per_second;
  const bool has_a_goal =
      person.activity == Activity::walking || person.activity == Activity::settling;
  if (has_a_goal && now >= person.progress_at + patience)
    person.amend().sway->overruled_until = now + pressing_on;
  return now < person.sway()->overruled_until;
}

}  // namespace

Election nominate_moves(const Person& person, const Body& body, const city::Atlas& atlas) {
  const Sway& sway = *person.sway();
  Election election = election_of_a_move(sway, body.position, body.heading);
  for (Nominee& nominee : std::span(election.nominees).subspan(1)) {
    const Segment line{body.position,
                       body.position + turned(sway.way, nominee.turn) * stride_ahead};
    nominee.is_barred =
        nominee.speed > 0 && (!atlas.walls(body.level).is_clear(line) ||
                              (!person.takes_steps() && atlas.crosses_steps(line, body.level)));
  }
  return election;
}

void mind_sway(Person& person, const Body& body, const Surroundings& around, Steering& steering) {
  constexpr Tick between_votes = 2;
  Sway& sway = *person.amend().sway;
  const float usual_pace = steering.pace > 0 ? steering.pace : person.free_speed();
  sway.way = unit(steering.pace > 0 ? steering.aim - body.position : body.heading);
  if (sway.way == Vec2{}) sway.way = {1, 0};
  sway.usual_speed = steering.pace > 0 ? 1 : 0;
  steering.pace *= sway.vigour;
  if (sway.ballots.empty() || steering.level || person.activity == Activity::steered ||
      steering.progress == Progress::at_door)
    return;
  steering.ticks = std::min(steering.ticks, between_votes);
  if (has_lost_patience(person, around.tick)) return;

  Election election = nominate_moves(person, body, around.atlas);
  const Nominee& winner = election.count();
  if (&winner == election.nominees.data()) return;
  if (winner.turn != 0 || sway.usual_speed == 0)
    steering.aim = body.position + turned(sway.way, winner.turn) * (2 * stride_ahead);
  steering.pace = std::min(usual_pace * winner.speed * sway.vigour, model::fastest_speed);
  steering.facing = {};
}

}  // namespace throng::agentlib
