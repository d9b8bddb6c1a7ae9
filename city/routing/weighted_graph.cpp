#include "city/routing/weighted_graph.h"

namespace throng::city {

WeightedGraph::WeightedGraph(const Navmesh& navmesh, const WalkGraph& graph, GroundCosts costs)
    : graph_(graph), costs_(std::move(costs)), components_(graph.component_count()) {
  for (const NodeId id : graph.nodes().ids()) {
    const auto is_forbidden = [&](std::size_t side) {
      return costs_.of(navmesh.tags_at(graph.nodes()[id].sides.at(side))) >= GroundCosts::forbidden;
    };
    if (is_forbidden(0) != is_forbidden(1))
      forbidden_entries_.emplace_back(id, is_forbidden(0) ? 0 : 1);
  }

  const auto differ = [&](GroundTags a, GroundTags b) {
    return GroundCosts::differ_sharply(costs_.of(a), costs_.of(b));
  };
  std::map<Level, std::vector<Segment>> cost_borders;
  for (const TileId tile : navmesh.city().tiles.ids()) {
    const std::vector<GroundTags>& kinds = navmesh.tags_of(tile);
    const auto [cheapest, costliest] = std::minmax_element(
        kinds.begin(), kinds.end(), [&](auto a, auto b) { return costs_.of(a) < costs_.of(b); });
    if (kinds.empty() || !differ(*cheapest, *costliest)) continue;
    const std::vector<NavPolygon> polygons = navmesh.polygons_of(tile);
    for (const NavPolygon& polygon : polygons) {
      for (const NavPolygon::Edge& edge : polygon.edges) {
        // Both polygons add the shared edge, because a WallGrid blocks from only one side.
        if (edge.neighbour && differ(polygon.tags, polygons[*edge.neighbour].tags))
          cost_borders[navmesh.city().tiles[tile].key.level].push_back(edge.line);
      }
    }
  }
  for (const auto& [level, lines] : cost_borders) {
    cost_borders_.set(level, WallGrid(lines, level == ground_level ? 2 * WallGrid::fine_cell_size
                                                                   : WallGrid::coarse_cell_size));
  }
}

const WeightedGraph::Links& WeightedGraph::links_of(std::uint32_t component,
                                                    NavmeshQuery& query) const {
  Links& links = components_[component].links;
  if (components_[component].is_ready.load(std::memory_order_acquire)) return links;
  std::call_once(components_[component].once, [&] {
    const std::span<const WalkGraph::Member> members = graph_.members_of(component);
    const std::size_t count = links.count = members.size();
    links.costs.assign(count * count, infinity);
    links.first_corner.reserve(count * count);
    for (std::size_t a = 0; a < count; ++a) {
      const NavPoint from = graph_.nav_point_of(members[a]);
      for (std::size_t b = 0; b < count; ++b) {
        links.first_corner.push_back(static_cast<std::uint32_t>(links.corners.size()));
        if (b <= a) continue;
        const auto path = query.path(from, graph_.nav_point_of(members[b]), costs_);
        if (!path) continue;
        links.costs[a * count + b] = path->cost[0];
        links.costs[b * count + a] = path->cost[1];
        links.corners.insert(links.corners.end(), path->corners.begin(), path->corners.end());
      }
    }
    links.corners.shrink_to_fit();
  });
  components_[component].is_ready.store(true, std::memory_order_release);
  return links;
}

}  // namespace throng::city
