#pragma once

#include <array>

#include "city/import/osm/map/tag_reader.h"
#include "city/model/city.h"
#include "city/model/road_graphs.h"

namespace throng::city {

/// Gives a way's forward and backward links, whose travel modes are known, their lanes, turn arrows
/// and bus lanes.
void add_lanes(const TagReader& tags, DrivingSide driving_side,
               std::array<RoadGraphs::Link, 2>& links);

}  // namespace throng::city
