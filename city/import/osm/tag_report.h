#pragma once

#include "city/compile/import_report.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

MapObject object_of(const MapArea& area);

/// Asks of each object all that the importer will ask, and reports the movement tags that no answer
/// took as they stand.
void report_tags(const Map& map, ImportReport& report);

}  // namespace throng::city
