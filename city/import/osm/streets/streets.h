#pragma once

#include "city/compile/door_placer.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Adds the ways to the draft: roadways, sidewalks, crossings, signals, junctions and footways.
/// Returns the lines of the ways on the ground level.
StreetLines draft_streets(const Map& map, std::span<const Way> ways, const StreetBounds& bounds,
                          RoadWidths& widths, CityDraft& draft);

}  // namespace throng::city
