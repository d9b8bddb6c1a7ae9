// Operations on a vector that is kept in ascending order of a key, with no key twice.
#pragma once

#include <algorithm>
#include <functional>

namespace throng::rbbs {

template <class Key = std::identity>
bool is_ascending(const auto& list, Key key = {}) {
  return std::ranges::adjacent_find(list, std::ranges::greater_equal(), key) == list.end();
}

/// Returns a pointer to the item whose `key` is `wanted`, or null.
auto* find_sorted(auto& list, const auto& wanted, auto key) {
  const auto found = std::ranges::lower_bound(list, wanted, {}, key);
  return found != list.end() && std::invoke(key, *found) == wanted ? &*found : nullptr;
}

/// Replaces any item with the same key.
void put_sorted(auto& list, const auto& item, auto key) {
  const auto place = std::ranges::lower_bound(list, std::invoke(key, item), {}, key);
  if (place != list.end() && std::invoke(key, *place) == std::invoke(key, item)) {
    *place = item;
  } else {
    list.insert(place, item);
  }
}

void erase_sorted(auto& list, auto wanted, auto key) {
  if (const auto* found = find_sorted(list, wanted, key))
    list.erase(list.begin() + (found - list.data()));
}

}  // namespace throng::rbbs
