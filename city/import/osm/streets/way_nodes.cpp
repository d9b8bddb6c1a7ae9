#include "city/import/osm/streets/way_nodes.h"

namespace throng::city {
namespace {

bool is_end_of_way(const std::pair<const Way*, std::size_t>& use) {
  return use.second == 0 || use.second + 1 == use.first->line->nodes.size();
}

bool is_on_or_in(const Shape& shape, Vec2 point, float tolerance) {
  return shape.contains(point) || shape.edge_nearest_to(point).distance_to(point) <= tolerance;
}

/// Whether the map joins a node to an area, or puts both on one level.
bool is_attached(const WayNode& node, const OpenArea& area) {
  constexpr float outline_tolerance = 0.3F;
  const Level level = area.level;
  const auto is_on_level = [&](const auto& use) { return use.first->level == level; };
  if (std::ranges::any_of(node.ways, is_on_level))
    return is_on_or_in(*area.shape, node.point, outline_tolerance);
  // Outlines on the ground are often drawn along the nodes of a way that passes above or below.
  const auto may_enter = [&](const auto& use) {
    return use.first->profile.use != WayUse::road && (level != ground_level || is_end_of_way(use));
  };
  return !area.is_park && std::ranges::any_of(node.ways, may_enter) &&
         area.shape->any_edge([&](const Segment& edge) { return edge.to == node.point; });
}

/// Whether a way that leads nowhere else comes out on an area. A footway that ends over a platform
/// does not, and neither does a passage that ends deep below a square.
bool comes_out_on(const Way& way, Vec2 end, const OpenArea& area) {
  const Level level = area.level;
  const bool is_next_level = std::abs(level - way.level) == 1;
  const float reach = way.profile.half_width;
  if (way.is_road()) return false;
  if (way.profile.use == WayUse::steps)
    return (is_next_level || level == ground_level) && is_on_or_in(*area.shape, end, reach);
  if (!is_next_level || area.is_park) return false;
  return way.level != ground_level ? is_on_or_in(*area.shape, end, reach)
                                   : area.shape->edge_nearest_to(end).distance_to(end) <= reach;
}

}  // namespace

std::set<Level> WayNode::levels() const {
  std::set<Level> found;
  for (const auto& use : ways) {
    found.insert(use.first->level);
  }
  for (const OpenArea& area : areas) {
    found.insert(area.level);
  }
  return found;
}

bool WayNode::has_area_on(Level level) const {
  return std::ranges::count(areas, level, &OpenArea::level) > 0;
}

Level level_of_area(const Tags& tags) {
  const Level level = level_of(tags);
  return area_use_of(tags) > AreaUse::park ? level : std::min(level, ground_level);
}

WayNodes index_nodes(const Map& map, std::span<const Way> ways) {
  WayNodes nodes;
  for (const Way& way : ways) {
    for (std::size_t at = 0; at < way.line->nodes.size(); ++at) {
      WayNode& node = nodes[way.line->nodes[at]];
      node.point = way.line->points[at];
      node.ways.emplace_back(&way, at);
    }
  }
  std::vector<OpenArea> areas;
  for (const MapArea& area : map.areas) {
    const AreaUse use = area_use_of(area.tags);
    if (use != AreaUse::none && !is_solid_building(area.tags))
      areas.push_back({&area.shape, level_of_area(area.tags), use == AreaUse::park});
  }
  constexpr float margin = 3;
  const BoxIndex index =
      BoxIndex::of(areas, [](const OpenArea& area) { return area.shape->bounds().grown(margin); });
  for (auto& entry : nodes) {
    WayNode& node = entry.second;
    index.for_each_at(node.point, [&](std::uint32_t near) {
      if (is_attached(node, areas[near])) node.areas.push_back(areas[near]);
    });
    const auto& use = node.ways.front();
    if (node.ways.size() > 1 || !is_end_of_way(use) ||
        use.first->line->is_cut[use.second == 0 ? 0 : 1])
      continue;
    index.for_each_at(node.point, [&](std::uint32_t near) {
      if (node.areas.empty() && comes_out_on(*use.first, node.point, areas[near]))
        node.areas.push_back(areas[near]);
    });
  }
  return nodes;
}

}  // namespace throng::city
