#include "city/import/osm/streets/crosswalks.h"

namespace throng::city {
namespace {

std::vector<Crosswalk> mapped_crosswalks(const Map& map, std::span<const Way> ways,
                                         const Carriageways& carriageways) {
  std::map<std::pair<OsmId, Level>, std::pair<Vec2, const Tags*>> footways;
  for (const Way& way : ways) {
    if (way.profile.use == WayUse::road || way.profile.use == WayUse::shared) continue;
    const Line& points = way.line->points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      footways[{way.line->nodes[i], way.level}] = {unit(tangent_at(points, i)), &way.line->tags};
    }
  }
  std::vector<Crosswalk> crosswalks;
  for (const RoadPiece* piece : carriageways.pieces()) {
    for (const auto& [node, point] :
         {std::pair{piece->from_node, piece->centre.from}, {piece->to_node, piece->centre.to}}) {
      const auto footway = footways.extract({node, piece->way->level});
      if (!footway || crossing_of(map.tags_at(node)).is_crossing == false) continue;
      const auto [direction, tags] = footway.mapped();
      const CrossingProfile way = crossing_of(*tags);
      std::optional<bool> is_marked;
      if (is_painted_crossing(*tags) || way.is_marked == false) is_marked = way.is_marked != false;
      crosswalks.push_back({piece, point, direction, is_marked, way.has_signals, way.has_button});
    }
  }
  return crosswalks;
}

/// Finds each crosswalk's signals and markings. The tags of its node add to those of its way.
void apply_node_tags(const Map& map, const RoadNodes& road_nodes, std::span<Crosswalk> crosswalks) {
  constexpr float junction_radius = 16;
  constexpr float same_crossing = 2.5F;
  std::vector<std::pair<const MapPoint*, CrossingProfile>> nodes;
  for (const MapPoint& point : map.points) {
    const TagReader tags(point.tags);
    const CrossingProfile crossing = crossing_of(tags);
    if (crossing.is_crossing == true || node_profile_of(tags).has_lights)
      nodes.emplace_back(&point, crossing);
  }
  const BoxIndex index = BoxIndex::of(
      nodes, [](const auto& node) { return Box::around(node.first->position, junction_radius); });
  for (Crosswalk& crosswalk : crosswalks) {
    bool is_at_signals = false;
    index.for_each_at(crosswalk.point, [&](std::uint32_t near) {
      const auto& [point, node] = nodes[near];
      const RoadNode* on_road = road_nodes.find(point->id);
      if (on_road != nullptr && !on_road->is_on(crosswalk.piece->way->level)) return;
      const float separation = distance(point->position, crosswalk.point);
      if (node.is_crossing != true) {
        is_at_signals = is_at_signals || separation < junction_radius;
      } else if (separation < same_crossing) {
        crosswalk.has_signals = std::max(crosswalk.has_signals, node.has_signals);
        crosswalk.has_button = crosswalk.has_button || node.has_button;
        if (separation < 0.5F)
          crosswalk.is_marked = node.is_marked.value_or(crosswalk.is_marked.value_or(true));
      }
    });
    if (is_at_signals && !crosswalk.has_signals) crosswalk.has_signals = true;
  }
}

/// Duplicates arise where a footway and a cycleway cross side by side, or where two road pieces
/// meet. The one with signals is kept, or else the zebra, or else the wider.
std::vector<Crosswalk> without_duplicates(const std::vector<Crosswalk>& all) {
  constexpr float same_crossing = 2;
  const auto priority_of = [&](std::uint32_t index) {
    return std::tuple(all[index].has_signals, all[index].is_marked == true,
                      all[index].area().half_size.y, index);
  };
  const BoxIndex near = BoxIndex::of(
      all, [](const Crosswalk& crosswalk) { return Box::around(crosswalk.point, same_crossing); });
  std::vector<Crosswalk> kept;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    const bool is_duplicate = near.any_at(all[index].point, [&](std::uint32_t other) {
      return other != index && distance(all[other].point, all[index].point) < same_crossing &&
             all[other].piece->way->level == all[index].piece->way->level &&
             std::abs(dot(all[other].area().axis, all[index].area().axis)) > 0.7F &&
             priority_of(other) > priority_of(index);
    });
    if (!is_duplicate) kept.push_back(all[index]);
  }
  return kept;
}

}  // namespace

OrientedBox Crosswalk::area() const {
  constexpr float max_skew = 1.5F;
  const Vec2 along = piece->centre.direction();
  const float half_length = piece->section.half_width;
  const float skew =
      std::abs(dot(direction, along)) / std::max(std::abs(cross(direction, along)), 0.01F);
  return {point,
          left_of(along),
          {half_length, crossing_half_width + half_length * std::min(skew, max_skew)}};
}

std::vector<Crosswalk> find_crosswalks(const Map& map, std::span<const Way> ways,
                                       std::span<const Road> roads, const RoadNodes& nodes,
                                       std::span<const InferredCrossing> inferred) {
  const Carriageways carriageways(roads);
  std::vector<Crosswalk> crosswalks = mapped_crosswalks(map, ways, carriageways);
  // An inferred crossing may span both halves of a dual carriageway.
  for (const InferredCrossing& one : inferred) {
    for (const auto& [piece, point] : carriageways.crossed_by(one.across, one.road->level)) {
      crosswalks.push_back({piece, point, one.across.direction(),
                            one.is_marked ? std::optional(true) : std::nullopt});
    }
  }
  apply_node_tags(map, nodes, crosswalks);
  return without_duplicates(crosswalks);
}

}  // namespace throng::city
