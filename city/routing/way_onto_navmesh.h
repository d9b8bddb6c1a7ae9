#pragma once

#include <optional>

#include "city/mesh/walk_graph.h"
#include "city/model/atlas.h"

namespace throng::city {

/// The start of a route. People can stand off the navmesh: close to a wall, in a corner that the
/// mesh omits, or where an obstacle has just been placed.
struct WayOntoNavmesh {
  NavPoint end;
  /// The points to pass before the end. There are none if it is in sight.
  Line turns;
};

/// Somebody under an obstacle leaves it at the nearest side, unless that only leads into a pocket
/// of ground which the obstacle has cut off.
std::optional<WayOntoNavmesh> find_way_onto_navmesh(Position at, const Atlas& atlas,
                                                    const WalkGraph& graph, NavmeshQuery& query);

}  // namespace throng::city
