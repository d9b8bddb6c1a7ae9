#pragma once

// Parsers for numbers and lengths as they appear in OpenStreetMap tag values.

#include <optional>
#include <string_view>

namespace throng::city {

/// Parses the leading number of a value such as `3,5`, `2;3` or `50 mph`.
std::optional<float> number_in(std::string_view value);

/// Parses `3,5`, `10 m`, `250 cm`, `12 ft`, `12'6"` or the first item of `2;3` as metres.
std::optional<float> length_in(std::string_view value);

}  // namespace throng::city
