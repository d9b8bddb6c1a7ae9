#pragma once

// What OpenStreetMap tags mean. To support a new tag or value, change tags.cpp.

#include <array>
#include <optional>

#include "city/import/osm/map/map.h"
#include "city/model/road_graphs.h"
#include "city/model/scenery.h"

namespace throng::city {

/// The reader keeps only the ways and multipolygons that these two accept.
bool describes_a_line(const Tags& tags);
bool describes_an_area(const Tags& tags);

/// Uses `layer`, or else `level` for indoor features and shops, or else `bridge` or `tunnel`.
Level level_of(const Tags& tags);
float height_of_building(const Tags& tags);
bool is_solid_building(const Tags& tags);
bool is_square(const Tags& tags);
bool is_park(const Tags& tags);
bool is_water(const Tags& tags);
bool is_shelter(const Tags& tags);
bool is_quarter(const Tags& tags);
bool is_public_entrance(const Tags& tags);
/// Whether a crossing's node or way says that it has no markings.
bool is_unmarked(const Tags& tags);
bool is_painted_crossing(const Tags& way);
/// Whether a crossing's node or way says that it has traffic signals, or that it has none.
bool shows_signals(const Tags& tags);
bool denies_signals(const Tags& tags);
/// Returns the kind of smart object that a node stands for, or an empty string.
std::string_view object_kind(const Tags& tags);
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

/// Returns the attributes shared by a way's forward links, and those shared by its backward links.
std::array<RoadGraphs::Link, 2> links_for(const Tags& tags);
bool is_bus_line(const Tags& tags);
bool is_turn_restriction(const Tags& tags);
/// Returns the restriction for a travel mode, such as `no_left_turn`, or an empty string.
std::string_view restriction_for(TravelMode travel_mode, const Tags& tags);

std::optional<LinearFeature::Kind> linear_feature_of(const Tags& tags);
std::optional<LandCover::Kind> land_cover_of(const Tags& tags);
BuildingAppearance appearance_of(const Tags& tags);

}  // namespace throng::city
