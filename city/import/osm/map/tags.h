#pragma once

// What OpenStreetMap tags say about land, buildings and places. What they mean for movement is in
// stock/tags.toml, which access.h, node_tags.h and way_tags.h interpret.

#include <optional>

#include "city/import/osm/map/map.h"
#include "city/import/osm/map/node_tags.h"
#include "city/import/osm/map/way_tags.h"
#include "city/model/scenery.h"

namespace throng::city {

/// The reader keeps only the ways and multipolygons that these two accept.
bool describes_a_line(const Tags& tags, bool is_ring = false);
bool describes_an_area(const Tags& tags);

float height_of_building(const Tags& tags);
bool is_solid_building(const Tags& tags);
bool is_square(const Tags& tags);
bool is_park(const Tags& tags);
bool is_water(const Tags& tags);
bool is_shelter(const Tags& tags);
bool is_quarter(const Tags& tags);
bool is_painted_crossing(const Tags& way);
/// Returns the kind of smart object that a node stands for, or an empty string.
std::string_view object_kind(const Tags& tags);
/// Returns a kind such as `supermarket`, or an empty string if the feature is not a destination.
std::string place_kind(const Tags& tags);
/// The place kind of a building that has no more specific tags. It is empty for sheds and the like.
std::string building_kind(const Tags& tags);

bool is_bus_line(const Tags& tags);
bool is_turn_restriction(const Tags& tags);

std::optional<LinearFeature::Kind> linear_feature_of(const Tags& tags);
std::optional<LandCover::Kind> land_cover_of(const Tags& tags);
BuildingAppearance appearance_of(const Tags& tags);

}  // namespace throng::city
