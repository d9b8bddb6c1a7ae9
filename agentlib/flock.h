#pragma once

// How companions keep together.

#include "agentlib/surroundings.h"

namespace throng::agentlib {

/// A larger party only shares its pace.
inline constexpr std::size_t largest_flock = 32;

inline bool can_flock(const Party& party) {
  return party.members.size() > 1 && party.members.size() <= largest_flock;
}

inline bool is_in_a_flock(const Person& person, const Party& party) {
  return person.manner.flocks && can_flock(party);
}

/// How far apart two members can be while the flock still hangs together.
float span_of(const Party& party);

struct Stride {
  Vec2 aim;
  float pace = 0;
  /// Some companion is out of touch, ahead or behind.
  bool is_parted = false;
};

/// Bends somebody's own aim and pace towards their place in the flock: abreast of as many as there
/// is room for, and in rows behind each other.
Stride keep_together(const Body& body, const Party& party, Stride own, const Surroundings& around);

}  // namespace throng::agentlib
