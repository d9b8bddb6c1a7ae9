#pragma once

#include "city/compile/plan.h"
#include "city/routing/navmesh.h"

namespace throng::city {

/// Builds the pedestrian graph from the tiles' navmeshes, so that the two cannot disagree, and
/// fills in each tile's patches and networks. Networks are numbered from the largest down. Unless
/// `keep_islands`, ground that is cut off and small gets none, and is counted in the report.
void build_walk_graph(City& city, const Navmesh& navmesh, bool keep_islands, ImportReport& report);

}  // namespace throng::city
