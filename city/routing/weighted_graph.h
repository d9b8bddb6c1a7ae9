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
  class Links {
   public:
    std::span<const float> costs_from(std::size_t slot) const {
      return {costs_.data() + slot * count_, count_};
    }
    /// Calls `add` for each corner of the path from one slot to another.
    void add_corners(std::size_t from, std::size_t to, auto&& add) const {
      const std::size_t pair = std::min(from, to) * count_ + std::max(from, to);
      const std::span<const Vec2> corners(corners_.data() + first_corner_[pair],
                                          corners_.data() + first_corner_[pair + 1]);
      if (from < to) {
        std::for_each(corners.begin(), corners.end(), add);
      } else {
        std::for_each(corners.rbegin(), corners.rend(), add);
      }
    }

   private:
    friend class WeightedGraph;

    std::size_t count_ = 0;
    std::vector<float> costs_;
    std::vector<std::uint32_t> first_corner_;
    Line corners_;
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
