#include "agentlib/core/voting.h"

#include <array>

#include "base/geometry_3d.h"

namespace throng::agentlib {
namespace {

/// Wraps an angle into the range from -180 to 180.
float wrapped(float degrees) {
  return degrees - 360 * std::round(degrees / 360);
}

/// An approximation to a tenth of a degree, which is far quicker than `degrees_of`.
float degrees_between(Vec2 from, Vec2 to) {
  const Vec2 own{dot(from, to), cross(from, to)};
  const auto [less, more] = std::minmax({std::abs(own.x), std::abs(own.y)});
  if (more == 0) return 0;
  const float slope = less / more;
  const float octant = 45 * slope + slope * (1 - slope) * (14.02F + 3.8F * slope);
  const float quadrant = std::abs(own.y) > std::abs(own.x) ? 90 - octant : octant;
  return std::copysign(own.x < 0 ? 180 - quadrant : quadrant, own.y);
}

/// Prefers the tangent to a circle around the source, or a way out if the person is inside the
/// circle. Any direction that passes farther away gets the same vote.
PreferredValue preference_to_pass(const DirectionPreference& direction, Vec2 route_direction,
                                  Vec2 to_source) {
  constexpr float max_escape_angle = 45;
  const float share = length(to_source) / direction.clearance;
  const float clearance_angle = share < 1
                                    ? 90 + max_escape_angle * (1 - share)
                                    : degrees_between({1, 0}, {std::sqrt(square(share) - 1), 1});
  const float source = degrees_between(route_direction, to_source);
  const float weight = direction.angle.weight;
  if (source >= 0) return {source - clearance_angle, infinity, clearance_angle, weight};
  return {source + clearance_angle, clearance_angle, infinity, weight};
}

PreferredValue angle_preference(const DirectionPreference& direction, Vec2 route_direction,
                                Vec2 heading, Vec2 to_source) {
  if (direction.clearance > 0) return preference_to_pass(direction, route_direction, to_source);
  const std::array references{route_direction, to_source, heading, Vec2{1, 0}};
  const Vec2 reference = references.at(static_cast<std::size_t>(direction.from));
  PreferredValue preference = direction.angle;
  preference.value = wrapped(preference.value + degrees_between(route_direction, reference));
  return preference;
}

}  // namespace

float Voter::vote_on(const Nominee& nominee) const {
  const float weights = (speed ? speed->weight : 0) + (turn ? turn->weight : 0);
  float sum = 0;
  if (speed) sum += speed->weight * speed->vote_on(nominee.speed - speed->value);
  if (turn) sum += turn->weight * turn->vote_on(wrapped(nominee.turn - turn->value));
  return weights > 0 ? sum / weights : 0;
}

const Nominee& Election::tally() {
  const Nominee* best = &nominees.front();
  for (Nominee& nominee : nominees) {
    nominee.score = 0;
    for (const Voter& voter : voters) {
      nominee.score += voter.motivation * voter.vote_on(nominee);
    }
    if (!nominee.is_blocked && nominee.score > best->score) best = &nominee;
  }
  return *best;
}

Election move_election(const SteeringBias& bias, Vec2 position, Vec2 heading) {
  constexpr float route_tolerance = 150;
  Election election;
  election.voters.reserve(1 + bias.ballots.size());
  election.nominees.reserve(1 + 2 * bias.ballots.size());
  election.voters.push_back({bias.route_weight, PreferredValue{bias.route_speed, 1, 1},
                             PreferredValue{0, route_tolerance, route_tolerance}});
  election.nominees.push_back({bias.route_speed});
  for (const Ballot& ballot : bias.ballots) {
    const auto& [speed, turn, look] = ballot.prefers;
    if (!speed && !turn) continue;
    Voter& voter = election.voters.emplace_back(Voter{ballot.motivation, speed});
    if (turn)
      voter.turn = angle_preference(*turn, bias.route_direction, heading, ballot.source - position);
    const Nominee own{speed ? speed->value : bias.route_speed, turn ? voter.turn->value : 0};
    election.nominees.push_back(own);
    // Half the turn is a fallback, in case a wall blocks the full turn.
    if (turn) election.nominees.push_back({own.speed, own.turn / 2});
  }
  return election;
}

Election gaze_election(const SteeringBias& bias, Vec2 position, Vec2 heading) {
  Election election;
  for (const Ballot& ballot : bias.ballots) {
    if (!ballot.prefers.look) continue;
    const PreferredValue preference = angle_preference(*ballot.prefers.look, bias.route_direction,
                                                       heading, ballot.source - position);
    election.voters.push_back({.motivation = ballot.motivation, .turn = preference});
    election.nominees.push_back({.turn = preference.value});
  }
  return election;
}

Vec2 rotated_by_degrees(Vec2 direction, float degrees) {
  const Vec2 turn = direction_of(degrees);
  return direction * turn.x + left_of(direction) * turn.y;
}

}  // namespace throng::agentlib
