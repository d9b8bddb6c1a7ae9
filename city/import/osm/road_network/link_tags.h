#pragma once

// What the tags of a way, a node or a turn restriction mean for vehicles.

#include <array>
#include <vector>

#include "city/import/osm/map/access.h"
#include "city/model/city.h"
#include "city/model/road_graphs.h"

namespace throng::city {

inline constexpr std::array<std::pair<TravelMode, Traveller>, 3> road_users{
    {{TravelMode::bicycle, Traveller::bicycle},
     {TravelMode::car, Traveller::car},
     {TravelMode::bus, Traveller::bus}}};

/// Returns the attributes shared by a way's forward links, and those shared by its backward links.
std::array<RoadGraphs::Link, 2> links_for(const TagReader& tags, DrivingSide driving_side);

/// Returns the modes that a node stops at some time, and when it lets them by. Its node is not set.
RoadGraphs::Barrier barrier_for(const TagReader& tags);
/// A barrier of the road graph has no direction. So where a node stops vehicles in one direction
/// only, this closes the link that leads to it.
void add_one_way_barrier(const TagReader& node, WayDirection direction, RoadGraphs::Link& link);

/// When a turn restriction forbids its turn, and when it forbids all others.
struct RestrictionHours {
  OpeningHours no = OpeningHours::at_no_time();
  OpeningHours only = OpeningHours::at_no_time();
};

RestrictionHours restriction_for(const TagReader& tags, Traveller who);

}  // namespace throng::city
