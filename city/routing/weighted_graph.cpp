#include "city/routing/weighted_graph.h"

#include <set>
#include <utility>

namespace throng::city {
namespace {

std::set<std::pair<float, float>> corners_on_walls(std::span<const NavPolygon> polygons) {
  std::set<std::pair<float, float>> corners;
  for (const NavPolygon& polygon : polygons) {
    for (const auto& [line, neighbour, is_on_border] : polygon.edges) {
      if (!neighbour && !is_on_border)
        corners.insert({{line.from.x, line.from.y}, {line.to.x, line.to.y}});
    }
  }
  return corners;
}

}  // namespace

WeightedGraph::WeightedGraph(const Navmesh& navmesh, const WalkGraph& graph, GroundCosts costs)
    : navmesh_(navmesh), graph_(graph), costs_(std::move(costs)) {
  const std::vector<TileId> all = navmesh.all_tiles();
  first_components_.resize(all.size());
  update_links(all, all);
}

void WeightedGraph::update(std::span<const TileId> rebuilt, std::span<const TileId> changed) {
  reachability_.update(rebuilt);
  update_links(rebuilt, changed);
}

void WeightedGraph::update_links(std::span<const TileId> rebuilt, std::span<const TileId> changed) {
  std::map<Level, std::vector<TileId>> by_level;
  for (const TileId tile : rebuilt) {
    by_level[navmesh_.city().tiles[tile].key.level].push_back(tile);
  }
  for (const auto& [level, tiles] : by_level) {
    update_cost_borders(level, tiles);
  }
  renumber_links(changed);
}

std::vector<Segment> WeightedGraph::cost_borders_in(TileId tile) const {
  const auto differ = [&](GroundTags a, GroundTags b) {
    return GroundCosts::differ_sharply(costs_.of(a), costs_.of(b));
  };
  const std::vector<GroundTags>& kinds = navmesh_.tags_of(tile);
  const auto [cheapest, costliest] = std::minmax_element(
      kinds.begin(), kinds.end(), [&](auto a, auto b) { return costs_.of(a) < costs_.of(b); });
  std::vector<Segment> lines;
  if (kinds.empty() || !differ(*cheapest, *costliest)) return lines;
  const std::vector<NavPolygon> polygons = navmesh_.polygons_of(tile);
  const auto is_forbidden = [&](GroundTags tags) { return reachability_.is_forbidden(tags); };
  const std::set<std::pair<float, float>> on_walls =
      is_forbidden(*costliest) ? corners_on_walls(polygons) : std::set<std::pair<float, float>>();
  // The mesh keeps its distance from walls, and a shortcut must not slip through that margin.
  const auto extended = [&](Vec2 end, Vec2 outwards) {
    constexpr float margin = 0.6F;
    return on_walls.contains({end.x, end.y}) ? end + outwards * margin : end;
  };
  for (const NavPolygon& polygon : polygons) {
    for (const NavPolygon::Edge& edge : polygon.edges) {
      if (!edge.neighbour || !differ(polygon.tags, polygons[*edge.neighbour].tags)) continue;
      // Both polygons add the shared edge, because a WallGrid blocks from only one side.
      Segment& line = lines.emplace_back(edge.line);
      if (is_forbidden(polygon.tags) || is_forbidden(polygons[*edge.neighbour].tags))
        line = {extended(line.from, -line.direction()), extended(line.to, line.direction())};
    }
  }
  return lines;
}

// The order of the lines in a cell depends on past updates. No route does, because it asks only
// whether there is a line in the way, or how far the nearest is.
void WeightedGraph::update_cost_borders(Level level, std::span<const TileId> rebuilt) {
  std::map<TileId, TileBorders>& tiles = tile_borders_[level];
  std::vector<Segment> removed;
  std::vector<Segment> added;
  for (const TileId tile : rebuilt) {
    if (const auto old = tiles.extract(tile))
      removed.insert(removed.end(), old.mapped().lines.begin(), old.mapped().lines.end());
    const std::vector<Segment> lines = cost_borders_in(tile);
    added.insert(added.end(), lines.begin(), lines.end());
    if (!lines.empty()) tiles[tile] = {lines, WallGrid::bounds_of(lines)};
  }

  Box bounds;
  for (const auto& [tile, borders] : tiles) {
    bounds.add(borders.bounds);
  }
  WallGrid& grid = cost_borders_.edit(level);
  if (grid.has_cells_for(bounds)) {
    grid.remove(removed);
    return grid.add(added);
  }
  std::vector<Segment> all;
  for (const auto& [tile, borders] : tiles) {
    all.insert(all.end(), borders.lines.begin(), borders.lines.end());
  }
  grid = WallGrid(
      all, level == ground_level ? 2 * WallGrid::fine_cell_size : WallGrid::coarse_cell_size);
}

void WeightedGraph::renumber_links(std::span<const TileId> changed) {
  std::vector<Lazy> old = std::exchange(components_, std::vector<Lazy>(graph_.component_count()));
  for (const TileId tile : first_components_.ids()) {
    const std::uint32_t first = graph_.first_component_of(tile);
    std::size_t from = std::exchange(first_components_[tile], first);
    if (std::ranges::binary_search(changed, tile)) continue;
    const TileId next{tile.value + 1};
    const std::size_t end =
        first_components_.contains(next) ? graph_.first_component_of(next) : components_.size();
    for (std::size_t to = first; to < end; ++from, ++to) {
      components_[to].links = std::move(old[from].links);
      components_[to].is_ready.store(old[from].is_ready.load(), std::memory_order_relaxed);
    }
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
        if (graph_.can_enter(members[b])) links.costs[a * count + b] = path->cost[0];
        if (graph_.can_enter(members[a])) links.costs[b * count + a] = path->cost[1];
        links.corners.insert(links.corners.end(), path->corners.begin(), path->corners.end());
      }
    }
    links.corners.shrink_to_fit();
  });
  components_[component].is_ready.store(true, std::memory_order_release);
  return links;
}

}  // namespace throng::city
