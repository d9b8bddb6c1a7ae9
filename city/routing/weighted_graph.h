#pragma once

#include <atomic>
#include <mutex>

#include "city/mesh/walk_graph.h"
#include "city/model/walls/wall_grid.h"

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

  const GroundCosts& costs() const { return costs_; }
  const Links& links_of(std::uint32_t component, NavmeshQuery& query) const;
  /// Whether passing through a node towards that side enters forbidden ground.
  bool enters_forbidden(NodeId node, std::size_t side) const {
    return std::ranges::binary_search(forbidden_entries_, std::pair{node, side});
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

  const WalkGraph& graph_;
  GroundCosts costs_;
  /// The nodes and sides at which forbidden ground begins, sorted for binary search.
  std::vector<std::pair<NodeId, std::size_t>> forbidden_entries_;
  LevelWallGrids cost_borders_;
  mutable std::vector<Lazy> components_;
};

}  // namespace throng::city
