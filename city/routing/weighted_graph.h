#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "city/mesh/walk_graph.h"
#include "city/model/walls/wall_grid.h"
#include "city/routing/reachability.h"

namespace throng::city {

/// The pedestrian graph with one profile's costs. A component's links are computed when a search
/// first needs them, so a new profile or a city edit costs time only where routes go. The graph is
/// safe to share between threads.
class WeightedGraph {
 public:
  /// The cheapest paths between all pairs of nodes in one component, indexed by slot.
  struct Links {
    std::span<const float> costs_from(std::size_t slot) const {
      return {costs.data() + slot * count, count};
    }
    /// Calls `add` for each corner of the path from one slot to another.
    void add_corners(std::size_t from, std::size_t to, auto&& add) const {
      const std::size_t pair = std::min(from, to) * count + std::max(from, to);
      const std::span<const Vec2> path(corners.data() + first_corner[pair],
                                       corners.data() + first_corner[pair + 1]);
      if (from < to) {
        std::for_each(path.begin(), path.end(), add);
      } else {
        std::for_each(path.rbegin(), path.rend(), add);
      }
    }

    std::size_t count = 0;
    std::vector<float> costs;
    std::vector<std::uint32_t> first_corner;
    Line corners;
  };

  WeightedGraph(const Navmesh& navmesh, const WalkGraph& graph, GroundCosts costs);

  /// Follows a `WalkGraph::update` of the `rebuilt` tiles, which returned `changed`. The links of
  /// all other tiles are kept.
  void update(std::span<const TileId> rebuilt, std::span<const TileId> changed);

  const GroundCosts& costs() const { return costs_; }
  const Reachability& reachability() const { return reachability_; }
  const Links& links_of(std::uint32_t component, NavmeshQuery& query) const;
  /// Whether passing through a node towards that side enters forbidden ground.
  bool enters_forbidden(const WalkGraph::Node& node, std::size_t side) const {
    return node.tags[0] != node.tags[1] && costs_.of(node.tags[side]) >= GroundCosts::forbidden &&
           costs_.of(node.tags[1 - side]) < GroundCosts::forbidden;
  }
  /// The lines where the ground's cost changes sharply. Smoothing never takes a shortcut over one.
  const WallGrid& cost_borders(Level level) const { return cost_borders_[level]; }

 private:
  struct Lazy {
    /// This flag saves most searches the cost of std::call_once.
    std::atomic<bool> is_ready = false;
    std::once_flag once;
    Links links;
  };

  struct TileBorders {
    std::vector<Segment> lines;
    Box bounds;
  };

  void update_links(std::span<const TileId> rebuilt, std::span<const TileId> changed);
  std::vector<Segment> cost_borders_in(TileId tile) const;
  void update_cost_borders(Level level, std::span<const TileId> rebuilt);
  void renumber_links(std::span<const TileId> changed);

  const Navmesh& navmesh_;
  const WalkGraph& graph_;
  GroundCosts costs_;
  Reachability reachability_{navmesh_, graph_, costs_};
  LevelWallGrids cost_borders_;
  /// Only the tiles that have cost borders are listed.
  std::map<Level, std::map<TileId, TileBorders>> tile_borders_;
  mutable std::vector<Lazy> components_;
  /// Where each tile's components begin in `components_`.
  Table<TileId, std::uint32_t> first_components_;
};

}  // namespace throng::city
