// Searches in containers. The `find` functions return a pointer, which is null if nothing matches.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace throng::viewer {

auto* find_in(auto& map, const auto& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

auto* find_by(auto& items, auto field, const auto& value) {
  const auto found = std::ranges::find(items, value, field);
  return found == items.end() ? nullptr : &*found;
}

/// `items` must be sorted by `field`.
auto* find_sorted(auto& items, auto field, const auto& value) {
  const auto found = std::ranges::lower_bound(items, value, {}, field);
  return found != items.end() && (*found).*field == value ? &*found : nullptr;
}

/// `names` lists the enumerators' names in order.
template <class Enum>
std::optional<Enum> enum_named(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace throng::viewer
