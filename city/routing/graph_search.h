#pragma once

#include <optional>
#include <span>

#include "city/routing/jam_avoidance.h"
#include "city/routing/weighted_graph.h"

namespace throng::city {

/// A point where a search may end.
struct Target {
  NavPoint nav_point;
  /// The exact end point, which may lie slightly off the navmesh.
  Vec2 point;
  PlaceId place;
  EntranceId entrance;
};

struct GraphPath {
  /// The points from start to target. Each has the level of the leg that leads to it.
  std::vector<Position> points;
  Target target;
  float cost = 0;
};

/// A reusable A* search on the pedestrian graph. Each thread needs its own instance.
class GraphSearch {
 public:
  GraphSearch(const Navmesh& navmesh, const WalkGraph& graph, const Congestion& congestion);

  /// Call this when the congestion has changed.
  void clear_delay_cache() {
    delayed_costs_.clear();
    jammed_.assign(jammed_.size(), std::nullopt);
  }

  NavmeshQuery& navmesh_query() { return query_; }
  /// Finds the cheapest path to any target. For a single place it may cost up to 20 % more.
  std::optional<GraphPath> find(const WeightedGraph& weights, const NavPoint& start,
                                std::span<const Target> targets, const Bypass* bypass = nullptr);

 private:
  /// The best known way of reaching a node.
  struct Visit {
    std::uint32_t search = 0;
    float cost = 0;
    float heuristic = 0;
    /// The id is invalid if the node was reached directly from the start.
    NodeId previous;
    /// The side from which the node was reached.
    std::uint8_t side = 0;
    bool is_expanded = false;
  };

  /// The last leg of a path, within one component, from a node or the start to a target. Its cost
  /// is a straight-line estimate until it is the best candidate, and only then is `path` computed.
  struct LastLeg {
    NodeId node;
    NavPoint from;
    float cost_so_far = 0;
    const Target* to = nullptr;
    std::optional<LocalPath> path;
  };

  /// The cheapest way from the start to a polygon of its tile.
  struct PolygonVisit {
    float cost = infinity;
    Vec2 entry;
    std::optional<std::uint16_t> previous;
  };

  struct Candidate {
    float estimate = 0;
    /// One index over three consecutive ranges: node ids, then slots in the start's component whose
    /// first leg is still an estimate, then indices into `last_legs_`.
    std::uint32_t item = 0;

    bool operator<(const Candidate& other) const {
      return std::tie(other.estimate, other.item) < std::tie(estimate, item);
    }
  };

  void begin(const NavPoint& start, std::span<const Target> targets);
  float heuristic(Vec2 point) const {
    return heuristic_weight_ * distance(target_bounds_.nearest_to(point), point);
  }
  void push(float estimate, std::size_t item);
  void relax(WalkGraph::Member member, float cost, NodeId previous);
  /// These three find no jams unless the search is for a bypass.
  bool has_jams(PolygonRef polygon_ref);
  bool has_bottleneck(PolygonRef polygon_ref) const;
  float delay_along(const Segment& line, Level level) const;
  /// Returns the path with the time lost in jams added to its cost.
  std::optional<LocalPath> with_delays(std::optional<LocalPath> path, const NavPoint& from,
                                       Vec2 to) const;
  void flood_polygons();
  std::optional<LocalPath> path_from_start(const NavPoint& to);
  std::span<const float> costs_from(NodeId id, std::size_t side);
  void try_first_leg(std::size_t slot);
  void push_last_legs(NodeId node, const NavPoint& from, float cost);
  void expand(NodeId id, float estimate);
  GraphPath reconstruct_path(const LastLeg& last_leg, const LocalPath& last_piece);

  const Navmesh& navmesh_;
  const WalkGraph& graph_;
  const Congestion& congestion_;
  /// Caches the link costs, with delays, from one side of a node in a jammed tile.
  std::map<std::tuple<const WeightedGraph*, NodeId, std::size_t>, std::vector<float>>
      delayed_costs_;
  /// The costs from the last node in a tile with the bottleneck, which differs between searches.
  std::vector<float> bottleneck_costs_;
  /// Caches whether each tile has jams.
  std::vector<std::optional<bool>> jammed_;
  NavmeshQuery query_{navmesh_};
  NavmeshQuery start_query_{navmesh_};

  const WeightedGraph* weights_ = nullptr;
  const Bypass* bypass_ = nullptr;
  /// Each target is paired with its component, and the list is sorted by component.
  std::vector<std::pair<std::uint32_t, const Target*>> targets_;
  Box target_bounds_;
  NavPoint start_;
  /// Indexed by polygon, and empty until `flood_polygons` is needed.
  std::vector<PolygonVisit> polygon_visits_;
  /// The heuristic is the straight-line distance to the targets, multiplied by this factor.
  float heuristic_weight_ = 1;
  std::uint32_t search_ = 0;
  Table<NodeId, Visit> visits_;
  /// The corners of the path from the start to each node of the start's component, by slot.
  std::vector<Line> first_legs_;
  std::vector<LastLeg> last_legs_;
  std::vector<Candidate> heap_;
};

}  // namespace throng::city
