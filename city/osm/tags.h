#pragma once

// What OpenStreetMap's tags mean to somebody on foot.

#include <array>
#include <optional>

#include "city/model/area.h"
#include "city/osm/map.h"

namespace throng::city {

bool describes_a_line(const Tags& tags);
bool describes_an_area(const Tags& tags);

/// From `layer`, or else from `bridge`, `tunnel` or, indoors, `level`.
Level level_of(const Tags& tags);
bool is_main_road(const Tags& tags);
bool is_motorway(const Tags& tags);
float height_of_building(const Tags& tags);
bool is_solid_building(const Tags& tags);
bool is_square(const Tags& tags);
bool is_park(const Tags& tags);
bool is_water(const Tags& tags);
bool is_shelter(const Tags& tags);
/// Whether a crossing's node or way says that it has no markings.
bool is_unmarked(const Tags& tags);
bool is_painted_crossing(const Tags& way);
/// The kind of object in an entrance. Empty if the map does not say.
std::string kind_of_door(const Tags& tags);

/// A node where a fence can be passed.
bool is_gate(const Tags& tags);
/// Whether a node is a gate that the public cannot pass or walk round.
bool is_locked(const Tags& tags);

/// A line that cannot be crossed except where a path is mapped over it.
struct Barrier {
  float half_width = 0;
  /// What it is in the area tree, if it is wide enough to be anything.
  std::optional<AreaKind> area;
};

std::optional<Barrier> barrier_of(const Tags& tags);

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
  steps,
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
