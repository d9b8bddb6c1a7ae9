#include "city/routing/reachability.h"

#include "base/disjoint_sets.h"

namespace throng::city {

Reachability::Reachability(const Navmesh& navmesh, const WalkGraph& graph, GroundCosts costs)
    : navmesh_(navmesh), graph_(graph), costs_(std::move(costs)) {
  update(navmesh.all_tiles());
}

Reachability::TileParts Reachability::parts_in(TileId tile) const {
  const std::vector<NavPolygon> polygons = navmesh_.polygons_of(tile);
  TileParts parts;
  DisjointSets sets(polygons.size());
  for (std::size_t index = 0; index < polygons.size(); ++index) {
    const bool is_barred = is_forbidden(polygons[index].tags);
    for (const NavPolygon::Edge& edge : polygons[index].edges) {
      if (!edge.neighbour) continue;
      if (is_barred == is_forbidden(polygons[*edge.neighbour].tags)) {
        sets.join(index, *edge.neighbour);
      } else if (is_barred) {
        parts.exits.emplace_back(static_cast<std::uint16_t>(index), *edge.neighbour);
      }
    }
  }
  for (std::size_t index = 0; index < polygons.size(); ++index) {
    parts.of_polygon.push_back(static_cast<std::uint16_t>(sets.root_of(index)));
  }
  return parts;
}

void Reachability::update(std::span<const TileId> rebuilt) {
  for (const TileId tile : rebuilt) {
    tiles_.erase(tile);
    const auto is_barred = [&](GroundTags tags) { return is_forbidden(tags); };
    if (std::ranges::any_of(navmesh_.tags_of(tile), is_barred)) tiles_[tile] = parts_in(tile);
  }
  connectivity_ = {};
  if (follows_networks()) return;

  std::size_t count = graph_.component_count();
  std::vector<Connectivity::Link> links;
  for (auto& [tile, parts] : tiles_) {
    parts.first = static_cast<std::uint32_t>(std::exchange(count, count + parts.of_polygon.size()));
    for (const auto& [from, to] : parts.exits) {
      links.emplace_back(tile_part_of({tile, from}), tile_part_of({tile, to}));
    }
  }
  DisjointSets sets(count);
  for (const WalkGraph::Node& node : graph_.nodes()) {
    const std::uint32_t first = tile_part_of(node.sides[0]);
    const std::uint32_t second = tile_part_of(node.sides[1]);
    const bool is_border =
        node.tags[0] != node.tags[1] && is_forbidden(node.tags[0]) != is_forbidden(node.tags[1]);
    const bool leads_forward = !is_border || is_forbidden(node.tags[0]);
    const bool leads_back = !node.is_one_way && (!is_border || !leads_forward);
    if (leads_forward && leads_back) {
      sets.join(first, second);
    } else if (leads_forward) {
      links.emplace_back(first, second);
    } else if (leads_back) {
      links.emplace_back(second, first);
    }
  }
  connectivity_ = {std::move(sets), count, links};
}

std::uint32_t Reachability::tile_part_of(PolygonRef polygon_ref) const {
  const auto tile = tiles_.find(polygon_ref.tile);
  return tile == tiles_.end() ? graph_.component_of(polygon_ref)
                              : tile->second.first + tile->second.of_polygon[polygon_ref.polygon];
}

Reachability::Part Reachability::part_of(PolygonRef polygon_ref) const {
  return follows_networks() ? graph_.network_of(polygon_ref).value
                            : connectivity_.part_of(tile_part_of(polygon_ref));
}

}  // namespace throng::city
