#pragma once

#include <map>

#include "city/mesh/connectivity.h"
#include "city/mesh/walk_graph.h"

namespace throng::city {

/// Says without a search whether one profile allows a route between two polygons. A search that
/// finds no route would visit the whole city first.
class Reachability {
 public:
  /// Identifies ground with a way from every point to every other, until the next update. It is
  /// either all forbidden or all allowed.
  using Part = Connectivity::Part;

  Reachability(const Navmesh& navmesh, const WalkGraph& graph, GroundCosts costs);

  /// Follows a `WalkGraph::update` of those tiles.
  void update(std::span<const TileId> rebuilt);

  Part part_of(PolygonRef polygon_ref) const;
  /// A route can leave forbidden ground, but not enter it, and crosses a one-way line only
  /// forwards.
  bool leads_to(Part from, Part to) const { return connectivity_.leads_to(from, to); }
  bool leads_to(PolygonRef from, PolygonRef to) const {
    return leads_to(part_of(from), part_of(to));
  }
  bool is_forbidden(GroundTags tags) const { return costs_.of(tags) >= GroundCosts::forbidden; }

 private:
  /// The parts within a tile that has forbidden ground. In other tiles, they are the components.
  struct TileParts {
    std::uint32_t first = 0;
    /// Counted from `first`.
    std::vector<std::uint16_t> of_polygon;
    /// Pairs of a forbidden polygon and an allowed neighbour.
    std::vector<std::pair<std::uint16_t, std::uint16_t>> exits;
  };

  /// Whether the parts are the graph's networks, and none leads to another.
  bool follows_networks() const { return tiles_.empty() && !graph_.has_joined_networks(); }
  TileParts parts_in(TileId tile) const;
  std::uint32_t tile_part_of(PolygonRef polygon_ref) const;

  const Navmesh& navmesh_;
  const WalkGraph& graph_;
  GroundCosts costs_;
  std::map<TileId, TileParts> tiles_;
  /// Its pieces are the tiles' parts. It is empty while `follows_networks` holds.
  Connectivity connectivity_;
};

}  // namespace throng::city
