#pragma once

#include <optional>

#include "city/import/osm/reader/geo_bounds.h"
#include "city/import/osm/reader/osm_objects.h"

namespace throng::city {

/// Returns a map that has only its centre and its extent. Throws InputError if the streets are
/// missing, or too far apart.
Map empty_map_for(const OsmObjects& objects, const std::optional<GeoBounds>& bbox,
                  std::vector<std::string>& notes);

/// Returns a way's nodes, cut at the edges of the box if there is one. A node without a valid
/// location stands for each part that is outside or missing.
std::vector<osmium::NodeRef> nodes_within(const osmium::Way& way,
                                          const std::optional<GeoBounds>& bbox);

inline LonLat lon_lat_of(osmium::Location location) {
  return {location.lon(), location.lat()};
}

}  // namespace throng::city
