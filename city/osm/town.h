#pragma once

#include <string>

namespace throng::city {

inline constexpr int usual_town_size = 4;
inline constexpr int smallest_town = 3;
inline constexpr int largest_town = 100;

/// Returns the built-in town as OpenStreetMap XML: `size` by `size` blocks, each 100 m across. Each
/// group of four by four blocks has its own shops, museum, school, park and stadium.
std::string town_xml(int size);

}  // namespace throng::city
