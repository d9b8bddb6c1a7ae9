#pragma once

// How the roads of all levels meet.

#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// A piece of road as seen from one of its ends. Left and right are those of the onlooker.
struct Arm {
  const RoadPiece* piece = nullptr;
  /// Whether the piece leads away in the direction in which its way is drawn.
  bool is_forward = true;

  Arm reversed() const { return {piece, !is_forward}; }
  Segment line() const {
    return is_forward ? piece->centre : Segment{piece->centre.to, piece->centre.from};
  }
  Vec2 direction() const { return line().direction(); }
  OsmId far_node() const { return is_forward ? piece->to_node : piece->from_node; }
  Level level() const { return piece->way->level; }
  bool is_shared() const { return piece->section.is_shared; }
  /// Whether vehicles may drive away along the arm.
  bool is_driven() const { return piece->way->is_driven[is_forward ? 0 : 1]; }
  /// The piece's own index of the side that is to the left (0) or the right (1).
  std::size_t side_of_piece(std::size_t side) const { return is_forward ? side : 1 - side; }
  Sidewalk sidewalk(std::size_t side) const {
    return piece->section.sidewalks[side_of_piece(side)];
  }

  bool operator==(const Arm&) const = default;
};

/// A point on the centre line of a road, with the piece that it lies on.
struct RoadSpot {
  Arm arm;
  Vec2 point;
};

/// Consecutive pieces of road, with no junction between them.
struct RoadRun {
  std::vector<Arm> arms;
  float length = 0;

  /// Returns nothing if the run is shorter than that.
  std::optional<RoadSpot> spot_at(float metres) const;
  /// Returns the centre line of the first `metres` of the run.
  Line line(float metres) const;
};

struct RoadNode {
  Vec2 point;
  NodeProfile profile;
  CrossingProfile crossing;
  /// The streets that meet here, anticlockwise. A minor way is one of them only at a signal.
  std::vector<Arm> arms;
  /// The other minor ways.
  std::vector<Arm> minor_arms;

  bool is_junction() const { return arms.size() > 2; }
  bool forbids_crossing() const { return crossing.is_crossing == false; }
  bool is_on(Level level) const;
  /// The half width of the widest street.
  float radius() const;
};

/// The angle in degrees, from 0 to 360, by which `to` lies anticlockwise from `from`.
float turn_between(Vec2 from, Vec2 to);

class RoadNodes {
 public:
  RoadNodes(const Map& map, std::span<const Road> roads);

  const std::map<OsmId, RoadNode>& all() const { return nodes_; }
  /// Returns null if no road has that node.
  const RoadNode* find(OsmId id) const;
  /// Returns null unless the run ends at a junction.
  const RoadNode* junction_ending(const RoadRun& run) const;
  /// Follows a road from way to way, until it ends, meets a junction or has covered `metres`.
  RoadRun follow(Arm first, float metres) const;

 private:
  std::optional<Arm> next(Arm arm) const;

  std::map<OsmId, RoadNode> nodes_;
};

}  // namespace throng::city
