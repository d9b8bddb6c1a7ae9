#include "city/routing/congested_tile_search.h"

#include <queue>

namespace throng::city {

CongestedTileSearch::CongestedTileSearch(const Navmesh& navmesh, const NavPoint& start,
                                         const GroundCosts& costs, const Congestion& congestion) {
  const std::vector<NavPolygon> polygons = navmesh.polygons_of(start.polygon_ref.tile);
  const Level level = navmesh.level_of(start.polygon_ref);
  visits_.resize(polygons.size());
  visits_[start.polygon_ref.polygon] = {0, start.point};

  using Entry = std::pair<float, std::uint16_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, start.polygon_ref.polygon);
  while (!open.empty()) {
    const auto [cost, index] = open.top();
    open.pop();
    if (cost > visits_[index].cost) continue;
    const Vec2 from = visits_[index].entry;
    for (const NavPolygon::Edge& edge : polygons[index].edges) {
      if (!edge.neighbour) continue;
      const Segment across{from, edge.line.nearest_to(from)};
      const float total = cost + across.length() * costs.of(polygons[index].tags) +
                          congestion.delay_along(across, level);
      if (total >= visits_[*edge.neighbour].cost) continue;
      visits_[*edge.neighbour] = {total, across.to, index};
      open.emplace(total, *edge.neighbour);
    }
  }
}

std::vector<std::uint16_t> CongestedTileSearch::corridor_to(std::uint16_t polygon) const {
  if (visits_[polygon].cost == infinity) return {};
  std::vector<std::uint16_t> corridor{polygon};
  while (const auto previous = visits_[corridor.back()].previous) {
    corridor.push_back(*previous);
  }
  std::ranges::reverse(corridor);
  return corridor;
}

}  // namespace throng::city
