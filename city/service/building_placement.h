#pragma once

#include "city/model/atlas.h"
#include "proto/run.pb.h"

namespace throng::city {

/// Returns the changes that place a building: first its ground tags, and last its walls and places.
/// Throws InputError for a duplicate name, a site outside the city, or too many tags.
std::vector<Change> changes_for(const proto::Building& building, const Atlas& atlas);

/// Places the buildings that a run starts with, so that its scenario and rules can name their
/// places. Throws InputError, with the file and line.
void place_initial_buildings(const proto::RunSpec& run, Atlas& atlas);

}  // namespace throng::city
