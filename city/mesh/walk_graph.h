#pragma once

#include "base/box_index.h"
#include "city/mesh/navmesh.h"

namespace throng::city {

using NodeId = Id<struct NodeTag>;

/// The pedestrian graph, derived from the navmesh so that the two cannot disagree. A node is a
/// point where two tiles' meshes meet: on a shared border, at a joint or in a shaft. A component is
/// a connected part of one tile, and any two nodes of a component are linked.
class WalkGraph {
 public:
  struct Node {
    Vec2 point;
    std::array<PolygonRef, 2> sides;
    /// The node's index in the member list of the component on each side.
    std::array<std::uint16_t, 2> slots{};
    bool is_in_shaft = false;
  };

  /// A node as seen from one of its two components.
  struct Member {
    NodeId node;
    std::uint8_t side = 0;
  };

  struct Network {
    float area = 0;
    /// An arbitrary point in the network.
    Position position;
  };

  WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts);

  const Table<NodeId, Node>& nodes() const { return nodes_; }
  std::size_t component_count() const { return network_of_component_.size(); }
  /// Component numbers are unique across all tiles.
  std::uint32_t component_of(PolygonRef polygon_ref) const {
    return component_of_polygon_[polygon_ref.tile][polygon_ref.polygon];
  }
  std::span<const Member> members_of(std::uint32_t component) const { return members_[component]; }
  NavPoint nav_point_of(Member member) const {
    return {nodes_[member.node].point, nodes_[member.node].sides[member.side]};
  }

  /// The networks are sorted by area, largest first.
  const Table<NetworkId, Network>& networks() const { return networks_; }
  NetworkId network_of(PolygonRef polygon_ref) const {
    return network_of_component_[component_of(polygon_ref)];
  }

 private:
  class Builder;

  Table<NodeId, Node> nodes_;
  Table<TileId, std::vector<std::uint32_t>> component_of_polygon_;
  CellLists<Member> members_;
  std::vector<NetworkId> network_of_component_;
  Table<NetworkId, Network> networks_;
};

}  // namespace throng::city
