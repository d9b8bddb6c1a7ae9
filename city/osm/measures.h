#pragma once

// Numbers as mappers write them.

#include <optional>
#include <string_view>

namespace throng::city {

/// The number that a value such as `3,5`, `2;3` or `50 mph` starts with.
std::optional<float> number_in(std::string_view value);

/// Metres, from `3,5`, `10 m`, `250 cm`, `12 ft`, `12'6"` or the first of `2;3`.
std::optional<float> length_in(std::string_view value);

}  // namespace throng::city
