#pragma once

// What meets at each node of the ways: other ways, and areas to walk on.

#include <set>

#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// An area that people may walk all over.
struct OpenArea {
  const Shape* shape = nullptr;
  Level level = ground_level;
  bool is_park = false;
};

struct WayNode {
  Vec2 point;
  /// Each way through the node, with the node's index in that way.
  std::vector<std::pair<const Way*, std::size_t>> ways;
  /// The areas that people reach from the node.
  std::vector<OpenArea> areas;

  /// The levels of the ways and the areas.
  std::set<Level> levels() const;
  bool has_area_on(Level level) const;
};

using WayNodes = std::map<OsmId, WayNode>;

WayNodes index_nodes(const Map& map, std::span<const Way> ways);

/// The level of an area's ground. A park or a pond on a roof is treated as being at street level.
Level level_of_area(const Tags& tags);

}  // namespace throng::city
