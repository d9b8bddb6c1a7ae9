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
  part_of_tile_part_.clear();
  exits_.clear();
  if (tiles_.empty()) return;

  std::size_t count = graph_.component_count();
  std::vector<std::pair<PolygonRef, PolygonRef>> exits;
  for (auto& [tile, parts] : tiles_) {
    parts.first = static_cast<std::uint32_t>(std::exchange(count, count + parts.of_polygon.size()));
    for (const auto& [from, to] : parts.exits) {
      exits.emplace_back(PolygonRef{tile, from}, PolygonRef{tile, to});
    }
  }
  DisjointSets sets(count);
  for (const WalkGraph::Node& node : graph_.nodes()) {
    if (node.tags[0] == node.tags[1] || is_forbidden(node.tags[0]) == is_forbidden(node.tags[1])) {
      sets.join(tile_part_of(node.sides[0]), tile_part_of(node.sides[1]));
    } else {
      const std::size_t inside = is_forbidden(node.tags[0]) ? 0 : 1;
      exits.emplace_back(node.sides[inside], node.sides[1 - inside]);
    }
  }
  for (std::size_t index = 0; index < count; ++index) {
    part_of_tile_part_.push_back(static_cast<Part>(sets.root_of(index)));
  }
  for (const auto& [from, to] : exits) {
    exits_.emplace(part_of(from), part_of(to));
  }
}

std::uint32_t Reachability::tile_part_of(PolygonRef polygon_ref) const {
  const auto tile = tiles_.find(polygon_ref.tile);
  return tile == tiles_.end() ? graph_.component_of(polygon_ref)
                              : tile->second.first + tile->second.of_polygon[polygon_ref.polygon];
}

Reachability::Part Reachability::part_of(PolygonRef polygon_ref) const {
  return tiles_.empty() ? graph_.network_of(polygon_ref).value
                        : part_of_tile_part_[tile_part_of(polygon_ref)];
}

}  // namespace throng::city
