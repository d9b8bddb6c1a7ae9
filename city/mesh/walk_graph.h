#pragma once

#include "base/box_index.h"
#include "city/mesh/navmesh.h"
#include "city/model/overlay.h"

namespace throng::city {

using NodeId = Id<struct NodeTag>;

/// The pedestrian graph, derived from the navmesh so that the two cannot disagree. A node is a
/// point where two meshes meet: on the border of two tiles, at a joint, in a shaft or on a one-way
/// line. A component is a connected part of one tile, and any two nodes of a component are linked.
class WalkGraph {
 public:
  struct Node {
    Vec2 point;
    std::array<PolygonRef, 2> sides;
    /// The tags of the ground on each side.
    std::array<GroundTags, 2> tags{};
    /// The node's index in the member list of the component on each side.
    std::array<std::uint16_t, 2> slots{};
    bool is_in_shaft = false;
    /// If true, the node leads only from its first side to its second.
    bool is_one_way = false;

    bool operator==(const Node&) const = default;
  };

  /// A node as seen from one of its two components.
  struct Member {
    NodeId node;
    std::uint8_t side = 0;
  };

  /// Ground in which there is a way from every point to every other.
  struct Network {
    float area = 0;
    /// An arbitrary point in the network.
    Position position;
    /// The largest network that one-way lines join to this one in any direction, or else itself.
    NetworkId largest_joined;
  };

  WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts);

  /// Makes the graph equal to a new one, after those tiles' meshes or the shafts have changed. Only
  /// the meshes of those tiles are read again, but all ids may change. Returns the tiles whose
  /// components may differ in more than their ids, in order of id. `overlay` has the obstacles that
  /// the meshes were built with.
  std::vector<TileId> update(const Navmesh& navmesh, std::span<const Shaft> shafts,
                             std::span<const TileId> tiles, const Overlay& overlay = {});

  const Table<NodeId, Node>& nodes() const { return nodes_; }
  std::size_t component_count() const { return network_of_component_.size(); }
  /// Component numbers are unique across all tiles.
  std::uint32_t component_of(PolygonRef polygon_ref) const {
    const TileComponents& components = components_[polygon_ref.tile];
    return components.first + components.of_polygon[polygon_ref.polygon];
  }
  /// A tile's components are numbered from this one, up to the next tile's first.
  std::uint32_t first_component_of(TileId tile) const { return components_[tile].first; }
  std::span<const Member> members_of(std::uint32_t component) const { return members_[component]; }
  /// Whether the node can be passed from the member's side.
  bool can_enter(Member member) const {
    return member.side == 0 || !nodes_[member.node].is_one_way;
  }
  NavPoint nav_point_of(Member member) const {
    return {nodes_[member.node].point, nodes_[member.node].sides[member.side]};
  }

  /// The networks are sorted by area, largest first.
  const Table<NetworkId, Network>& networks() const { return networks_; }
  NetworkId network_of(PolygonRef polygon_ref) const {
    return network_of_component_[component_of(polygon_ref)];
  }
  /// Whether the two would be connected if no line were one-way.
  bool are_joined(PolygonRef a, PolygonRef b) const {
    return networks_[network_of(a)].largest_joined == networks_[network_of(b)].largest_joined;
  }
  /// Whether any two networks are joined.
  bool has_joined_networks() const { return has_joined_networks_; }

 private:
  class Builder;

  struct TileComponents {
    std::uint32_t first = 0;
    /// Counted from `first`.
    std::vector<std::uint16_t> of_polygon;
  };

  struct BorderEdge {
    Segment line;
    std::uint16_t polygon = 0;
  };

  /// What is kept of a tile's mesh, so that the graph can be put together without reading it.
  struct TilePart {
    std::vector<Network> components;
    std::vector<BorderEdge> border;
    /// The nodes on the east and the north side.
    std::array<std::vector<Node>, 2> nodes;
  };

  Table<TileId, TilePart> parts_;
  /// One list for each of the city's joints.
  std::vector<std::vector<Node>> joint_nodes_;
  std::vector<Node> shaft_nodes_;
  /// One list for each of the city's passages.
  std::vector<std::vector<Node>> passage_nodes_;

  Table<NodeId, Node> nodes_;
  Table<TileId, TileComponents> components_;
  CellLists<Member> members_;
  std::vector<NetworkId> network_of_component_;
  Table<NetworkId, Network> networks_;
  bool has_joined_networks_ = false;
};

}  // namespace throng::city
