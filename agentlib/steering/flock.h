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

/// A modifier that adjusts a person's aim and speed towards their place in the flock. Members walk
/// abreast as far as there is room, and otherwise in rows. One who is far ahead waits.
void keep_with_flock(Person& person, const Body& body, const SteeringContext& context,
                     Steering& steering);

}  // namespace throng::agentlib
