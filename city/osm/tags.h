#pragma once

// What OpenStreetMap's tags mean to somebody on foot.

#include <array>
#include <optional>

#include "city/osm/map.h"

namespace throng::city {

bool describes_a_line(const Tags& tags);
bool describes_an_area(const Tags& tags);

/// In a tunnel or a basement, or on an upper floor. A city has one level, so these are left out.
bool is_off_the_ground(const Tags& tags);
bool is_solid_building(const Tags& tags);
bool is_square(const Tags& tags);
bool is_park(const Tags& tags);
bool is_water(const Tags& tags);
bool is_fence(const Tags& tags);

/// Such as `supermarket` or `museum`. Empty for something that nobody sets out for.
std::string place_kind(const Tags& tags);
/// What a building is as a place, if nothing more is said of it. Empty for sheds and the like.
std::string building_kind(const Tags& tags);

enum class WayUse : std::uint8_t {
  none,
  /// For walking only.
  footway,
  sidewalk,
  crossing,
  /// Walkers use its whole width, among slow vehicles.
  shared,
  /// Walkers keep to the sidewalks.
  road,
};

struct WayProfile {
  WayUse use = WayUse::none;
  float half_width = 0;
  /// For a road: whether its left and its right side may have a sidewalk.
  std::array<bool, 2> has_sidewalk{};
};

WayProfile profile_of(const Tags& tags);

}  // namespace throng::city
