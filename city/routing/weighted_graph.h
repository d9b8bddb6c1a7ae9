#pragma once

#include <atomic>
#include <mutex>

#include "city/mesh/walk_graph.h"
#include "city/model/wall_grid.h"

namespace throng::city {

/// The pedestrian graph as one profile weighs it. The links of a patch are worked out when a search
/// first needs them, so a new profile or a changed city costs only where routes go. Safe to share
/// between threads.
class WeightedGraph {
 public:
  /// The best ways between the nodes of one patch, by their slots.
  class Links {
   public:
    std::span<const float> costs_from(std::size_t slot) const {
      return {costs_.data() + slot * count_, count_};
    }
    /// Adds the turns of the way from one to the other.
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
  const Links& links_of(std::uint32_t patch, NavmeshQuery& query) const;
  /// Whether passing a node towards that side enters forbidden ground.
  bool bars(NodeId node, std::size_t side) const {
    return std::binary_search(thresholds_.begin(), thresholds_.end(), std::pair{node, side});
  }
  /// The lines where the cost of the ground changes much. They can be crossed, but not idly.
  const WallGrid& verges(Level level) const { return verges_[level]; }

 private:
  struct Lazy {
    /// It spares most searches a call into the library.
    std::atomic<bool> is_ready = false;
    std::once_flag once;
    Links links;
  };

  const WalkGraph& graph_;
  GroundCosts costs_;
  /// Sorted.
  std::vector<std::pair<NodeId, std::size_t>> thresholds_;
  LevelGrids verges_;
  mutable std::vector<Lazy> patches_;
};

}  // namespace throng::city
