#pragma once

#include "city/model/atlas.h"
#include "proto/run.pb.h"

namespace throng::city {

/// What puts a building up: its tags, and last its walls with its places. Throws InputError if it
/// lies outside the city, or would make too many tags.
std::vector<Change> changes_for(const proto::Building& building, const Atlas& atlas);

/// Puts up those that a run starts with, so that its scenario and its rules can name their places.
/// CITY and `world` each do so for themselves. Throws InputError, with the file and line.
void erect_first_buildings(const proto::RunSpec& run, Atlas& atlas);

}  // namespace throng::city
