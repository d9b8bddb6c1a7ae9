#include "city/import/osm/streets/crossings.h"

namespace throng::city {
namespace {

/// Returns the nodes at which the map shows people crossing a road, or stepping onto one, each with
/// the number of footways that leave it.
std::map<OsmId, int> crossing_nodes(const Map& map, std::span<const Way> ways) {
  std::map<OsmId, int> footway_arms;
  for (const Way& way : ways) {
    const std::vector<OsmId>& nodes = way.line->nodes;
    for (std::size_t i = 0; i < nodes.size() && way.profile.use != WayUse::road; ++i) {
      const int arms = i == 0 || i + 1 == nodes.size() ? 1 : 2;
      footway_arms[nodes[i]] += way.profile.use == WayUse::shared ? 0 : arms;
    }
  }
  for (const auto& [id, position, tags] : map.points) {
    if (tags.is("highway", {"crossing"}) || tags.has("crossing")) footway_arms.try_emplace(id);
  }
  return footway_arms;
}

class CrossingFitter {
 public:
  explicit CrossingFitter(std::span<const Road> roads) : pieces_(carriageways_of(roads)) {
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
  const RoadPiece* piece = nullptr;
  Vec2 point;
  /// The centre of the junction whose arm the crossing is for, if any.
  std::optional<Vec2> junction;
  bool is_marked = true;
};

/// Returns the spot `wanted` metres from the junction at the start of piece `index` (or at its end,
/// when going backwards). Returns nothing if another junction or the road's end comes first.
std::optional<CrossingSpot> spot_along_arm(const Road& road, std::ptrdiff_t index, bool forwards,
                                           float wanted, const Junctions& junctions) {
  for (; index >= 0 && index < std::ssize(road); index += forwards ? 1 : -1) {
    const RoadPiece& piece = road[index];
    const float fraction = wanted / piece.centre.length();
    if (fraction <= 1)
      return CrossingSpot{&piece, piece.centre.at(forwards ? fraction : 1 - fraction)};
    if (junctions.contains(forwards ? piece.to_node : piece.from_node)) break;
    wanted -= piece.centre.length();
  }
  return std::nullopt;
}

std::vector<CrossingSpot> spots_around_junctions(std::span<const Road> roads,
                                                 const Junctions& junctions) {
  constexpr float corner_offset = 2.5F;
  std::vector<CrossingSpot> spots;
  for (const Road& road : roads) {
    for (std::ptrdiff_t index = 0; index < std::ssize(road); ++index) {
      for (const bool forwards : {true, false}) {
        const auto junction =
            junctions.find(forwards ? road[index].from_node : road[index].to_node);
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

/// `crossed` holds the spots where roads are already crossed, by their x coordinate.
bool has_crossing_near(const CrossingSpot& spot,
                       const std::multimap<float, CrossingSpot>& crossed) {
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
  return std::any_of(crossed.lower_bound(spot.point.x - near),
                     crossed.upper_bound(spot.point.x + near), serves);
}

}  // namespace

Junctions find_junctions(std::span<const Road> roads) {
  Junctions junctions;
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road) {
      for (const auto& [node, point] :
           {std::pair{piece.from_node, piece.centre.from}, {piece.to_node, piece.centre.to}}) {
        if (node == 0) continue;
        Junction& junction = junctions[node];
        junction = {point, std::max(junction.radius, piece.section.half_width), junction.arms + 1};
      }
    }
  }
  std::erase_if(junctions, [](const auto& entry) { return entry.second.arms < 3; });
  return junctions;
}

std::vector<const RoadPiece*> carriageways_of(std::span<const Road> roads) {
  std::vector<const RoadPiece*> pieces;
  for (const Road& road : roads) {
    for (const RoadPiece& piece : road) {
      if (!piece.section.is_shared) pieces.push_back(&piece);
    }
  }
  return pieces;
}

std::vector<InferredCrossing> infer_crossings(const Map& map, std::span<const Way> ways,
                                              std::span<const Road> roads,
                                              const Junctions& junctions) {
  const std::map<OsmId, int> footway_arms = crossing_nodes(map, ways);
  std::multimap<float, CrossingSpot> crossed;
  std::vector<CrossingSpot> spots;
  for (const Road& road : roads) {
    const auto visit = [&](const RoadPiece& piece, OsmId node, Vec2 point) {
      if (!footway_arms.contains(node)) return;
      if (footway_arms.at(node) >= 2) {  // A mapped footway runs through, so none is inferred.
        crossed.emplace(point.x, CrossingSpot{&piece, point});
      } else if (!junctions.contains(node)) {
        spots.push_back({&piece, point, std::nullopt, !is_unmarked(map.tags_at(node))});
      }
    };
    visit(road.front(), road.front().from_node, road.front().centre.from);
    for (const RoadPiece& piece : road) {
      visit(piece, piece.to_node, piece.centre.to);
    }
  }
  const std::vector<CrossingSpot> at_junctions = spots_around_junctions(roads, junctions);
  spots.insert(spots.end(), at_junctions.begin(), at_junctions.end());

  const CrossingFitter fitter(roads);
  std::vector<InferredCrossing> crossings;
  for (const CrossingSpot& spot : spots) {
    const auto across = fitter.across(*spot.piece, spot.point);
    if (!across || has_crossing_near(spot, crossed)) continue;
    crossed.emplace(spot.point.x, spot);
    crossings.push_back({spot.piece->line, *across, spot.is_marked});
  }
  return crossings;
}

}  // namespace throng::city
