#include "agentlib/voting.h"

#include "base/space.h"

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
Liking liking_to_pass(const Bearing& bearing, Vec2 way, Vec2 to_source) {
  constexpr float steepest_way_out = 45;
  const float share = length(to_source) / bearing.clearance;
  const float berth = share < 1 ? 90 + steepest_way_out * (1 - share)
                                : degrees_between({1, 0}, {std::sqrt(square(share) - 1), 1});
  const float source = degrees_between(way, to_source);
  if (source >= 0) return {source - berth, infinity, berth, bearing.liking.weight};
  return {source + berth, berth, infinity, bearing.liking.weight};
}

Liking liking_for(const Bearing& bearing, Vec2 way, Vec2 heading, Vec2 to_source) {
  if (bearing.clearance > 0) return liking_to_pass(bearing, way, to_source);
  const std::array zeros{way, to_source, heading, Vec2{1, 0}};
  Liking liking = bearing.liking;
  liking.value += degrees_between(way, zeros.at(static_cast<std::size_t>(bearing.from)));
  liking.value = wrapped(liking.value);
  return liking;
}

}  // namespace

float Voter::vote_on(const Nominee& nominee) const {
  const float weights = (speed ? speed->weight : 0) + (turn ? turn->weight : 0);
  float sum = 0;
  if (speed) sum += speed->weight * speed->vote_on(nominee.speed - speed->value);
  if (turn) sum += turn->weight * turn->vote_on(wrapped(nominee.turn - turn->value));
  return weights > 0 ? sum / weights : 0;
}

const Nominee& Election::count() {
  const Nominee* best = &nominees.front();
  for (Nominee& nominee : nominees) {
    nominee.score = 0;
    for (const Voter& voter : voters) {
      nominee.score += voter.motivation * voter.vote_on(nominee);
    }
    if (!nominee.is_barred && nominee.score > best->score) best = &nominee;
  }
  return *best;
}

Election election_of_a_move(const Sway& sway, Vec2 position, Vec2 heading) {
  constexpr float routes_tolerance = 150;
  Election election;
  election.voters.reserve(1 + sway.ballots.size());
  election.nominees.reserve(1 + 2 * sway.ballots.size());
  election.voters.push_back({sway.resolve, Liking{sway.usual_speed, 1, 1},
                             Liking{0, routes_tolerance, routes_tolerance}});
  election.nominees.push_back({sway.usual_speed});
  for (const Ballot& ballot : sway.ballots) {
    const auto& [speed, turn, look] = ballot.prefers;
    if (!speed && !turn) continue;
    Voter& voter = election.voters.emplace_back(Voter{ballot.motivation, speed});
    if (turn) voter.turn = liking_for(*turn, sway.way, heading, ballot.source - position);
    const Nominee own{speed ? speed->value : sway.usual_speed, turn ? voter.turn->value : 0};
    election.nominees.push_back(own);
    // Half the turn is a fallback, in case a wall blocks the full turn.
    if (turn) election.nominees.push_back({own.speed, own.turn / 2});
  }
  return election;
}

Election election_of_a_look(const Sway& sway, Vec2 position, Vec2 heading) {
  Election election;
  for (const Ballot& ballot : sway.ballots) {
    if (!ballot.prefers.look) continue;
    const Liking liking =
        liking_for(*ballot.prefers.look, sway.way, heading, ballot.source - position);
    election.voters.push_back({.motivation = ballot.motivation, .turn = liking});
    election.nominees.push_back({.turn = liking.value});
  }
  return election;
}

Vec2 turned(Vec2 direction, float degrees) {
  const Vec2 turn = direction_of(degrees);
  return direction * turn.x + left_of(direction) * turn.y;
}

}  // namespace throng::agentlib
