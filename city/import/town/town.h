#pragma once

#include <string>

namespace throng::city {

inline constexpr int default_town_size = 4;
inline constexpr int min_town_size = 3;
inline constexpr int max_town_size = 100;

/// Returns the built-in town as OpenStreetMap XML: `size` by `size` blocks, each 100 m across. Each
/// group of four by four blocks has its own shops, museum, school, park and stadium.
std::string town_xml(int size);

}  // namespace throng::city
