// Finding what a user has named in a short list.
#pragma once

#include <cstdint>

#include "base/text.h"

namespace throng::inline base {

/// The position of the item with that name, in any letter case.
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

/// Throws InputError, with the near match or else the few names that there are.
[[noreturn]] void refuse_name(std::string_view sort, std::string_view name,
                              const std::vector<std::string_view>& known);

/// Like `index_of`, and refuses a name that none has. `sort` says what they are, such as `part`.
std::uint32_t require_index(const auto& items, std::string_view name, std::string_view sort) {
  if (const auto index = index_of(items, name)) return *index;
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const auto& item : items) {
    known.emplace_back(item.name);
  }
  refuse_name(sort, name, known);
}

}  // namespace throng::inline base
