// Objects and minds are stored with indices into lists that readers derive from the run's files.
// The lists' names are stored too, so that a reader that orders them differently is noticed.
#pragma once

#include "base/error.h"
#include "base/sections.h"

namespace throng::inline base {

/// Returns the names of the items of all the lists, in order, as in `a b; c; `.
std::string names_in(const auto&... lists) {
  std::string text;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) {
      text += (&item == &*items.begin() ? "" : " ") + item.name;
    }
    text += "; ";
  };
  (add(lists), ...);
  return text;
}

/// Throws InputError if the section holds another layout. State from 0.1 holds none, so the tests
/// pin the order that 0.1's readers gave.
inline void require_layout(StateReader& state, const Section& section, const std::string& layout) {
  if (const auto stored = state.read<std::string>(section); !stored.empty() && stored != layout)
    throw InputError("the stored {} is not the one that this Throng derives from the run's files",
                     section.name);
}

}  // namespace throng::inline base
