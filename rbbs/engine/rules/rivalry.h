#pragma once

#include "rbbs/engine/rules/rule.h"

namespace throng::rbbs {

/// Sets each rule's `rival_sets` and `has_higher_rival`. The rules are in order of priority.
void find_rivals(std::span<Rule> rules);

/// Whether the one of two root rules that has the lower priority yields to the other.
inline bool are_rivals(const Rule& one, const Rule& other) {
  return std::ranges::find_first_of(one.rival_sets, other.rival_sets) != one.rival_sets.end();
}

}  // namespace throng::rbbs
