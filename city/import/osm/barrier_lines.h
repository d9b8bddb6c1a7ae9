#pragma once

#include "city/compile/import_report.h"
#include "city/import/osm/map/map.h"

namespace throng::city {

/// A row of bollards or a gate can be drawn as a line. This gives its tags to the nodes that it
/// shares with ways, and reports the barriers, lines or nodes, that will stop nobody.
void attach_barriers(Map& map, ImportReport& report);

}  // namespace throng::city
