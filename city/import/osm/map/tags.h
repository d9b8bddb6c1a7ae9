#pragma once

// Interprets OpenStreetMap tags from a pedestrian's point of view.

#include <array>
#include <optional>

#include "city/import/osm/map/map.h"
#include "city/model/area.h"

namespace throng::city {

bool describes_a_line(const Tags& tags);
bool describes_an_area(const Tags& tags);

/// Uses `layer`, or else `level` for indoor features and shops, or else `bridge` or `tunnel`.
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
/// Returns the kind of door object for an entrance, or an empty string if the map gives none.
std::string door_kind_of(const Tags& tags);

/// Whether a node is a point where pedestrians can pass through a fence.
bool is_gate(const Tags& tags);
/// Whether a node is a gate that the public cannot pass or walk round.
bool is_locked(const Tags& tags);

/// A line that cannot be crossed except where a path is mapped over it.
struct Barrier {
  float half_width = 0;
  /// The barrier's kind in the area tree, if it is wide enough to be an area.
  std::optional<AreaKind> area;
};

std::optional<Barrier> barrier_of(const Tags& tags);

/// Returns a kind such as `supermarket`, or an empty string if the feature is not a destination.
std::string place_kind(const Tags& tags);
/// The place kind of a building that has no more specific tags. It is empty for sheds and the like.
std::string building_kind(const Tags& tags);

enum class WayUse : std::uint8_t {
  none,
  /// The next four are for pedestrians only.
  footway,
  sidewalk,
  crossing,
  steps,
  /// Pedestrians use the whole width, among slow vehicles.
  shared,
  /// Pedestrians keep to the sidewalks.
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
