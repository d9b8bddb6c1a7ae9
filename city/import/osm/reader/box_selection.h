#pragma once

#include "city/import/osm/reader/geo_bounds.h"
#include "city/import/osm/reader/osm_source.h"

namespace throng::city {

/// Returns a source of the objects that lie in a box, cross it or surround it, with all the nodes
/// of those ways and all the ways of those multipolygons. It can have a few others too. The memory
/// needed does not grow with the rest of the file, which is read several times instead.
OsmSource select_box(const OsmSource& source, const GeoBounds& box);

}  // namespace throng::city
