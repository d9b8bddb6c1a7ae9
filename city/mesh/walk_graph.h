#pragma once

#include "base/box_index.h"
#include "city/mesh/navmesh.h"

namespace throng::city {

using NodeId = Id<struct NodeTag>;

/// The pedestrian graph. Its nodes are points where the navmeshes of two tiles meet, side by side,
/// at a joint between levels or in a shaft. Any two nodes in the same patch of a tile, a part that
/// hangs together there, are linked. It follows from the navmesh, so the two cannot disagree.
class WalkGraph {
 public:
  struct Node {
    Vec2 point;
    std::array<Footing, 2> sides;
    /// Its position in the list of each side's patch.
    std::array<std::uint16_t, 2> slots{};
    bool is_in_a_shaft = false;
  };

  /// A node as seen from one of its patches.
  struct Member {
    NodeId node;
    std::uint8_t side = 0;
  };

  struct Network {
    float area = 0;
    /// Some point in it.
    Position position;
  };

  WalkGraph(const Navmesh& navmesh, std::span<const Shaft> shafts);

  const Table<NodeId, Node>& nodes() const { return nodes_; }
  std::size_t patch_count() const { return network_of_patch_.size(); }
  /// A number that no patch of another tile has.
  std::uint32_t patch_of(Footing footing) const {
    return patch_of_polygon_[footing.tile][footing.polygon];
  }
  std::span<const Member> members_of(std::uint32_t patch) const { return members_[patch]; }
  Foothold foothold_of(Member member) const {
    return {nodes_[member.node].point, nodes_[member.node].sides[member.side]};
  }

  /// From the largest down.
  const Table<NetworkId, Network>& networks() const { return networks_; }
  NetworkId network_of(Footing footing) const { return network_of_patch_[patch_of(footing)]; }

 private:
  class Builder;

  Table<NodeId, Node> nodes_;
  Table<TileId, std::vector<std::uint32_t>> patch_of_polygon_;
  CellLists<Member> members_;
  std::vector<NetworkId> network_of_patch_;
  Table<NetworkId, Network> networks_;
};

}  // namespace throng::city
