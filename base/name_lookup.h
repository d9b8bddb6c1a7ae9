// Look-up of a user-supplied name in a short list.
#pragma once

#include <cstdint>

#include "base/text.h"

namespace throng::inline base {

/// Returns the index of the item with that name. An exact match is preferred to a folded one.
std::optional<std::uint32_t> index_of(const auto& items, std::string_view name) {
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    if (items[index].name == name) return index;
  }
  const std::string wanted = fold(name);
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    if (fold(items[index].name) == wanted) return index;
  }
  return std::nullopt;
}

/// Throws InputError, suggesting a similar name or else listing the known names if they are few.
[[noreturn]] void throw_unknown_name(std::string_view noun, std::string_view name,
                                     const std::vector<std::string_view>& known);

/// Like `index_of`, but throws for an unknown name. `noun` is the message's word for an item.
std::uint32_t require_index(const auto& items, std::string_view name, std::string_view noun) {
  if (const auto index = index_of(items, name)) return *index;
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const auto& item : items) {
    known.emplace_back(item.name);
  }
  throw_unknown_name(noun, name, known);
}

}  // namespace throng::inline base
