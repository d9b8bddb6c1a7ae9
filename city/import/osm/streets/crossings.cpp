#include "city/import/osm/streets/crossings.h"

#include <set>

namespace throng::city {
namespace {

/// The nodes at which the map shows people crossing a road, or stepping onto one.
struct CrossingNodes {
  CrossingNodes(const Map& map, std::span<const Way> ways) {
    std::map<OsmId, int> footway_arms;
    for (const Way& way : ways) {
      if (way.profile.use == WayUse::road) continue;
      const std::vector<OsmId>& nodes = way.line->nodes;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        wanted.insert(nodes[i]);
        if (way.profile.use != WayUse::shared)
          footway_arms[nodes[i]] += i == 0 || i + 1 == nodes.size() ? 1 : 2;
      }
    }
    for (const auto& [node, arms] : footway_arms) {
      if (arms >= 2) drawn.insert(node);
    }
    for (const MapPoint& point : map.points) {
      if (point.tags.is("highway", {"crossing"}) || point.tags.has("crossing"))
        wanted.insert(point.id);
    }
  }

  std::set<OsmId> wanted;
  /// The nodes that a mapped footway runs through, which need no inferred crossing.
  std::set<OsmId> drawn;
};

class CrossingFitter {
 public:
  explicit CrossingFitter(std::span<const Road> roads) {
    for (const Road& road : roads) {
      for (const RoadPiece& piece : road.pieces) {
        if (!piece.section.is_shared) pieces_.push_back(&piece);
      }
    }
    index_ = BoxIndex::of(pieces_, [](const RoadPiece* piece) {
      return piece->centre.bounds().grown(piece->section.half_width + 1);
    });
  }

  /// Returns nothing if either side has no sidewalk to reach.
  std::optional<Segment> across(const RoadPiece& piece, Vec2 at) const {
    const auto left = far_kerb(piece, at, 0);
    const auto right = far_kerb(piece, at, 1);
    return left && right ? std::optional(Segment{*left, *right}) : std::nullopt;
  }

 private:
  bool is_on_roadway(Vec2 point) const {
    return index_.any_at(point, [&](std::uint32_t index) {
      return pieces_[index]->centre.distance_to(point) < pieces_[index]->section.half_width + 0.5F;
    });
  }

  /// The crossing is extended over the other half of a dual carriageway, if that is adjacent.
  std::optional<Vec2> far_kerb(const RoadPiece& piece, Vec2 at, std::size_t side) const {
    constexpr int max_extra_metres = 16;
    if (piece.section.sidewalks[side] == Sidewalk::none) return std::nullopt;
    for (int extra = 0; extra <= max_extra_metres; ++extra) {
      const Vec2 end =
          at + piece.towards(side) * (piece.to_sidewalk[side] + static_cast<float>(extra));
      if (!is_on_roadway(end)) return end;
    }
    return std::nullopt;
  }

  std::vector<const RoadPiece*> pieces_;
  BoxIndex index_;
};

/// A candidate point on a road for a crossing.
struct CrossingSpot {
  const Road* road = nullptr;
  const RoadPiece* piece = nullptr;
  Vec2 point;
  /// The centre of the junction whose arm the crossing is for, if any.
  std::optional<Vec2> junction;
  bool is_marked = true;
};

/// Returns the spot `wanted` metres from the junction at the start of piece `index` (or at its end,
/// when going backwards). Returns nothing if another junction or the road's end comes first.
std::optional<CrossingSpot> spot_along_arm(const Road& road, std::ptrdiff_t index, bool forwards,
                                           float wanted,
                                           const std::map<OsmId, Junction>& junctions) {
  for (; index >= 0 && index < std::ssize(road.pieces); index += forwards ? 1 : -1) {
    const RoadPiece& piece = road.pieces[index];
    const float fraction = wanted / piece.centre.length();
    if (fraction <= 1)
      return CrossingSpot{&road, &piece, piece.centre.at(forwards ? fraction : 1 - fraction)};
    if (junctions.contains(forwards ? piece.to_node : piece.from_node)) break;
    wanted -= piece.centre.length();
  }
  return std::nullopt;
}

std::vector<CrossingSpot> spots_around_junctions(std::span<const Road> roads,
                                                 const std::map<OsmId, Junction>& junctions) {
  constexpr float corner_offset = 2.5F;
  std::vector<CrossingSpot> spots;
  for (const Road& road : roads) {
    for (std::ptrdiff_t index = 0; index < std::ssize(road.pieces); ++index) {
      for (const bool forwards : {true, false}) {
        const auto junction =
            junctions.find(forwards ? road.pieces[index].from_node : road.pieces[index].to_node);
        if (junction == junctions.end()) continue;
        const float wanted = junction->second.radius + corner_offset;
        if (const auto spot = spot_along_arm(road, index, forwards, wanted, junctions)) {
          spots.emplace_back(*spot).junction = junction->second.centre;
        }
      }
    }
  }
  return spots;
}

/// Records where roads are already crossed, so that no crossing is put right beside another.
class CrossedSpots {
 public:
  void add(const CrossingSpot& spot) { by_x_.emplace(spot.point.x, spot); }

  bool has_one_near(const CrossingSpot& spot) const {
    const float near = spot.junction ? 12 : 4;
    const Vec2 along = spot.piece->centre.direction();
    const auto serves = [&](const auto& entry) {
      const CrossingSpot& other = entry.second;
      const bool is_on_same_road = std::abs(cross(along, other.point - spot.point)) < 2 &&
                                   std::abs(dot(along, other.piece->centre.direction())) > 0.8F;
      const bool is_on_same_arm =
          !spot.junction || dot(other.point - *spot.junction, spot.point - *spot.junction) > 0;
      return is_on_same_road && is_on_same_arm && distance(other.point, spot.point) < near;
    };
    return std::any_of(by_x_.lower_bound(spot.point.x - near),
                       by_x_.upper_bound(spot.point.x + near), serves);
  }

 private:
  std::multimap<float, CrossingSpot> by_x_;
};

}  // namespace

std::map<OsmId, Junction> find_junctions(std::span<const Road> roads) {
  std::map<OsmId, std::pair<int, Junction>> meetings;
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road.pieces) {
      for (const auto& [node, point] :
           {std::pair{piece.from_node, piece.centre.from}, {piece.to_node, piece.centre.to}}) {
        if (node == 0) continue;
        auto& [arms, junction] = meetings[node];
        ++arms;
        junction = {point, std::max(junction.radius, piece.section.half_width)};
      }
    }
  }
  std::map<OsmId, Junction> junctions;
  for (const auto& [node, meeting] : meetings) {
    if (meeting.first >= 3) junctions.emplace(node, meeting.second);
  }
  return junctions;
}

std::vector<InferredCrossing> infer_crossings(const Map& map, std::span<const Way> ways,
                                              std::span<const Road> roads,
                                              const std::map<OsmId, Junction>& junctions) {
  const CrossingNodes nodes(map, ways);
  CrossedSpots crossed;
  std::vector<CrossingSpot> spots;
  for (const Road& road : roads) {
    const auto visit = [&](const RoadPiece& piece, OsmId node, Vec2 point) {
      if (nodes.drawn.contains(node)) {
        crossed.add({&road, &piece, point});
      } else if (nodes.wanted.contains(node) && !junctions.contains(node)) {
        spots.push_back({&road, &piece, point, std::nullopt, !is_unmarked(map.tags_at(node))});
      }
    };
    visit(road.pieces.front(), road.pieces.front().from_node, road.pieces.front().centre.from);
    for (const RoadPiece& piece : road.pieces) {
      visit(piece, piece.to_node, piece.centre.to);
    }
  }
  const std::vector<CrossingSpot> at_junctions = spots_around_junctions(roads, junctions);
  spots.insert(spots.end(), at_junctions.begin(), at_junctions.end());

  const CrossingFitter fitter(roads);
  std::vector<InferredCrossing> crossings;
  for (const CrossingSpot& spot : spots) {
    const auto across =
        crossed.has_one_near(spot) ? std::nullopt : fitter.across(*spot.piece, spot.point);
    if (!across) continue;
    crossed.add(spot);
    crossings.push_back({spot.road, *across, spot.is_marked});
  }
  return crossings;
}

}  // namespace throng::city
