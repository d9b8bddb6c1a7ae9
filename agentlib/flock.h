#pragma once

// Flocking: how companions keep together.

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// A larger party shares a speed but does not flock.
inline constexpr std::size_t largest_flock = 32;

inline bool can_flock(const Party& party) {
  return party.members.size() > 1 && party.members.size() <= largest_flock;
}

inline bool is_in_a_flock(const Person& person, const Party& party) {
  return person.manner.flocks && can_flock(party);
}

/// The distance beyond which two members of the flock count as separated.
float span_of(const Party& party);

struct Stride {
  Vec2 aim;
  float pace = 0;
  /// Whether some companion is too far ahead or behind.
  bool is_parted = false;
};

/// Adjusts a person's aim and speed towards their place in the flock. Members walk abreast as far
/// as there is room, and otherwise in rows.
Stride keep_together(const Body& body, const Party& party, Stride own, const Surroundings& around);

}  // namespace throng::agentlib
