#pragma once

#include <optional>
#include <set>
#include <span>

#include "city/import/gtfs/feed.h"
#include "city/model/origin.h"

namespace throng::city {

/// A point of a shape, or a stop along one.
struct ShapePoint {
  LonLat lon_lat;
  /// The feed's `shape_dist_traveled`, in a unit of its own.
  std::optional<float> travelled;
};

/// Reads those of the wanted shapes that the feed has, by `shape_id`. Throws InputError.
std::map<std::string, std::vector<ShapePoint>> read_shapes(
    const Feed& feed, const std::set<std::string, std::less<>>& wanted);

/// Cuts a shape into the pieces from each stop to the next.
std::vector<std::vector<LonLat>> cut_at_stops(std::span<const ShapePoint> shape,
                                              std::span<const ShapePoint> stops);

std::optional<float> distance_travelled_in(const FeedRow& row);

}  // namespace throng::city
