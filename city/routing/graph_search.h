#pragma once

#include <optional>
#include <span>

#include "city/routing/jam_flood.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// Somewhere a search may end.
struct Target {
  Foothold foothold;
  /// The very point, which may lie a little off the navmesh.
  Vec2 point;
  PlaceId place;
  EntranceId entrance;
};

struct GraphPath {
  /// From the start to the target. Each has the level of the leg that leads to it.
  std::vector<Position> points;
  Target target;
};

/// An A* search that can be used again and again. Each thread needs its own.
class GraphSearch {
 public:
  GraphSearch(const Navmesh& navmesh, const WalkGraph& graph, const Congestion& congestion);

  /// Call this when the congestion has changed.
  void forget_delays() {
    delayed_costs_.clear();
    jammed_.assign(jammed_.size(), std::nullopt);
  }

  NavmeshQuery& navmesh_query() { return query_; }
  /// The cheapest path to any of the targets. To a single place it may cost a little more.
  std::optional<GraphPath> find(const WeightedGraph& weights, const Foothold& start,
                                std::span<const Target> targets);

 private:
  /// How the search has best reached a node.
  struct Visit {
    std::uint32_t search = 0;
    float cost = 0;
    float least_to_go = 0;
    /// None if straight from the start.
    NodeId previous;
    /// The side of this node from which it was reached.
    std::uint8_t side = 0;
    bool is_expanded = false;
  };

  /// A last piece, within one patch, from a node or the start to a target. Its cost is a straight
  /// line until it is the most promising thing left, and only then is the navmesh asked.
  struct Ending {
    NodeId node;
    Foothold from;
    float cost_so_far = 0;
    const Target* to = nullptr;
    std::optional<LocalPath> path;
  };

  struct Candidate {
    float estimate = 0;
    /// A node's id; beyond those, the slot of a node in the start's patch whose way from the start
    /// is still a straight line; beyond those, the position of an ending.
    std::uint32_t item = 0;

    bool operator<(const Candidate& other) const {
      return std::tie(other.estimate, other.item) < std::tie(estimate, item);
    }
  };

  void begin(const Foothold& start, std::span<const Target> targets);
  float least_to_go(Vec2 point) const {
    return haste_ * distance(target_bounds_.nearest_to(point), point);
  }
  void push(float estimate, std::size_t item);
  void reach(WalkGraph::Member member, float cost, NodeId previous);
  bool has_jams(Footing footing);
  /// With the time lost in jams added to its cost.
  std::optional<LocalPath> delayed(std::optional<LocalPath> path, const Foothold& from,
                                   Vec2 to) const;
  std::optional<LocalPath> path_from_start(const Foothold& to);
  std::span<const float> costs_from(NodeId id, std::size_t side);
  void try_beginning(std::size_t slot);
  void offer_endings(NodeId node, const Foothold& from, float cost);
  void expand(NodeId id, float estimate);
  GraphPath retrace(const Foothold& start, const Ending& ending, const LocalPath& last_piece);

  const Navmesh& navmesh_;
  const WalkGraph& graph_;
  const Congestion& congestion_;
  /// The links from one side of a node, where there are jams.
  std::map<std::tuple<const WeightedGraph*, NodeId, std::size_t>, std::vector<float>>
      delayed_costs_;
  /// By tile, once a search has asked.
  std::vector<std::optional<bool>> jammed_;
  NavmeshQuery query_;
  NavmeshQuery start_query_;

  const WeightedGraph* weights_ = nullptr;
  /// Sorted by patch.
  std::vector<std::pair<std::uint32_t, const Target*>> targets_;
  Box target_bounds_;
  Foothold start_;
  /// Set if the start's tile has jams.
  std::optional<JamFlood> jam_flood_;
  /// The factor on the straight-line distance still to go.
  float haste_ = 1;
  std::uint32_t search_ = 0;
  Table<NodeId, Visit> visits_;
  /// The turns from the start to each node of its patch, by slot.
  std::vector<Line> beginnings_;
  std::vector<Ending> endings_;
  std::vector<Candidate> heap_;
};

}  // namespace throng::city
