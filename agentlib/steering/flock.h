#pragma once

// Flocking: how companions keep together.

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// A larger party shares a speed but does not flock.
inline constexpr std::size_t max_flock_size = 32;

inline bool can_flock(const Party& party) {
  return party.members.size() > 1 && party.members.size() <= max_flock_size;
}

inline bool is_flocking(const Person& person, const Party& party) {
  return person.walk_options.flocks && can_flock(party);
}

/// The distance beyond which two members of the flock count as separated.
float separation_distance(const Party& party);

struct SteeringTarget {
  Vec2 aim;
  float desired_speed = 0;
  /// Whether some companion is too far ahead or behind.
  bool is_separated = false;
};

/// Adjusts a person's aim and speed towards their place in the flock. Members walk abreast as far
/// as there is room, and otherwise in rows.
SteeringTarget keep_together(const Body& body, const Party& party, SteeringTarget own,
                             const SteeringContext& context);

}  // namespace throng::agentlib
