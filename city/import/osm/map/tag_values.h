#pragma once

// Parsers for the values of OpenStreetMap tags.

#include <optional>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "city/model/scene.h"

namespace throng::city {

/// Parses the leading number of a value such as `3,5`, `2;3` or `50 mph`.
std::optional<float> number_in(std::string_view value);

/// Parses `3,5`, `10 m`, `250 cm`, `12 ft`, `12'6"` or the first item of `2;3` as metres.
std::optional<float> length_in(std::string_view value);

/// Parses `7.5`, `3500 kg`, `10 st` or `8000 lbs` as tonnes.
std::optional<float> weight_in(std::string_view value);

/// Parses `50`, `50 km/h`, `30 mph` or `5 knots` as kilometres an hour.
std::optional<float> speed_in(std::string_view value);

/// Parses `-1`, `0;1` or `-3--1` as the numbers that it names. Returns nothing for anything else.
std::vector<float> levels_in(std::string_view value);

/// Parses `#a8523f` or a common name such as `red`.
std::optional<Rgb> colour_in(std::string_view value);

/// Parses `left|through;right` as the `arrow` flags of each lane.
std::vector<std::uint8_t> arrows_in(std::string_view lanes);

/// Parses a bus line's interval: a bare `10` is minutes, while `00:10` starts with hours.
std::optional<Tick> interval_in(std::string_view value);

}  // namespace throng::city
