#pragma once

#include <optional>
#include <span>

#include "base/box_index.h"
#include "city/routing/navmesh.h"

namespace throng::city {

/// The pedestrian graph and the places' accesses, arranged for searching.
struct GraphIndex {
  struct Link {
    NodeId to;
    float cost = 0;
    std::uint32_t edge = 0;
  };

  struct TileNode {
    NodeId id;
    Foothold foothold;
  };

  struct TileAccess {
    PlaceId place;
    const Access* access = nullptr;
    Foothold foothold;
  };

  explicit GraphIndex(const City& city);

  Navmesh navmesh;
  CellLists<Link> links_by_node;
  CellLists<TileNode> nodes_by_tile;
  CellLists<TileAccess> accesses_by_tile;
};

/// From the foothold where a search started to an access of one of its goals.
struct GraphPath {
  Line points;
  PlaceId place;
  EntranceId entrance;
};

/// An A* search that can be used again and again. Each thread needs its own.
class GraphSearch {
 public:
  explicit GraphSearch(const GraphIndex& index);

  NavmeshQuery& navmesh_query() { return query_; }
  /// The cheapest path to any of the goals, which are in order of id.
  std::optional<GraphPath> find(const Foothold& start, std::span<const PlaceId> goals);

 private:
  /// How the search has best reached a node.
  struct Visit {
    std::uint32_t search = 0;
    float cost = 0;
    /// None if straight from the start.
    NodeId previous;
    std::uint32_t edge = 0;
  };

  /// A last piece, within one tile, from a node or the start to an access. Its cost is a straight
  /// line until it is the most promising thing left, and only then is the navmesh asked.
  struct Ending {
    NodeId node;
    Foothold from;
    float cost_so_far = 0;
    const GraphIndex::TileAccess* to = nullptr;
    std::optional<LocalPath> path;
  };

  struct Candidate {
    float estimate = 0;
    /// A node's id, or beyond those the position of an ending.
    std::uint32_t item = 0;

    bool operator<(const Candidate& other) const {
      return std::tie(other.estimate, other.item) < std::tie(estimate, item);
    }
  };

  void begin(const Foothold& start, std::span<const PlaceId> goals);
  float least_cost_from(Vec2 point) const;
  void push(float estimate, std::size_t item);
  void reach(NodeId node, const Visit& visit);
  void offer_endings(NodeId node, const Foothold& from, float cost);
  void expand(NodeId node, float estimate);
  GraphPath retrace(const Foothold& start, const Ending& ending, const LocalPath& last_piece);

  const GraphIndex& index_;
  const City& city_;
  NavmeshQuery query_;

  std::span<const PlaceId> goals_;
  /// Around the accesses of each goal, unless there are so many that no estimate is worth making.
  std::vector<Box> goal_bounds_;
  std::uint32_t search_ = 0;
  Table<NodeId, Visit> visits_;
  std::vector<Ending> endings_;
  std::vector<Candidate> heap_;
};

}  // namespace throng::city
