// Voting, by which competing behaviours agree on one move and one gaze direction.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "base/time.h"

namespace throng::agentlib {

/// A behaviour's preference for one parameter of an action.
struct PreferredValue {
  float value = 0;
  /// The vote falls to zero this far below and above `value`. With infinity, it never falls.
  float below = infinity;
  float above = infinity;
  float weight = 1;

  /// The vote, from 0 to 1, for a parameter that exceeds `value` by `excess`.
  float vote_on(float excess) const {
    return excess == 0 ? 1 : std::max(1 - std::abs(excess) / (excess < 0 ? below : above), 0.0F);
  }

  THRONG_FIELDS(value, below, above, weight);
};

/// A candidate move or gaze direction.
struct Nominee {
  /// A factor on the person's usual speed.
  float speed = 0;
  /// Degrees to the left of the direction that the route calls for.
  float turn = 0;
  /// Whether the move leads into a wall, in which case it cannot win.
  bool is_blocked = false;
  /// The sum of the votes, each multiplied by its voter's motivation.
  float score = 0;
};

/// A behaviour's preferences, converted to the units of Nominee.
struct Voter {
  float motivation = 0;
  std::optional<PreferredValue> speed;
  std::optional<PreferredValue> turn;

  /// The weighted mean of the votes on speed and turn, from 0 to 1.
  float vote_on(const Nominee& nominee) const;
};

/// A vote within one group of actions: either moves or gaze directions.
struct Election {
  std::vector<Voter> voters;
  std::vector<Nominee> nominees;

  /// Scores the nominees and returns the best. The earliest wins a tie.
  const Nominee& tally();
};

/// A preferred direction, in degrees to the left of the reference direction `from`.
struct DirectionPreference {
  enum class From : std::uint8_t { way, source, heading, east };

  From from = From::way;
  PreferredValue angle;
  /// If nonzero, the preference is instead to pass the source at this distance, on the nearer side.
  float clearance = 0;

  THRONG_FIELDS(from, angle, clearance);
};

struct Preferences {
  std::optional<PreferredValue> speed;
  std::optional<DirectionPreference> turn;
  std::optional<DirectionPreference> look;

  THRONG_FIELDS(speed, turn, look);
};

/// One behaviour's preferences, which stay in force until the mind next thinks.
struct Ballot {
  /// The behaviour's index in the mind's blueprint.
  std::uint32_t behaviour = 0;
  float motivation = 0;
  Preferences prefers;
  Vec2 source;

  THRONG_FIELDS(behaviour, motivation, prefers, source);
};

/// A mind's influence on how a person walks. The votes are counted at every steering update, on the
/// rank that owns the person, so the route's own preference is never stale.
struct SteeringBias {
  /// Multiplies the person's desired speed.
  float speed_factor = 1;
  /// The weight of the route's vote: the loudness of the concern that controls the legs.
  float route_weight = 0;
  std::vector<Ballot> ballots;

  // Steering maintains the members below.

  /// The direction and the relative speed (0 or 1) that the route last called for.
  Vec2 route_direction;
  float route_speed = 0;
  /// Votes are ignored until this tick, because they have kept the person from making progress.
  Tick overruled_until = 0;

  THRONG_FIELDS(speed_factor, route_weight, ballots, route_direction, route_speed, overruled_until);
};

/// The first voter and the first nominee represent the route. One voter follows for each ballot
/// that has a speed or a turn.
Election move_election(const SteeringBias& bias, Vec2 position, Vec2 heading);
/// Makes one voter and one nominee for each ballot that has a `look` preference.
Election gaze_election(const SteeringBias& bias, Vec2 position, Vec2 heading);

/// Rotates a unit direction anticlockwise.
Vec2 rotated_by_degrees(Vec2 direction, float degrees);

}  // namespace throng::agentlib
