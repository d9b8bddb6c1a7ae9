#include "city/routing/graph_search.h"

namespace throng::city {
namespace {

std::vector<GraphIndex::TileAccess> locate_accesses(const Navmesh& navmesh) {
  constexpr float off_the_mesh = 0.5F;
  NavmeshQuery query(navmesh);
  std::vector<GraphIndex::TileAccess> located;
  for (const PlaceId id : navmesh.city().places.ids()) {
    for (const Access& access : navmesh.city().places[id].accesses) {
      for (const Foothold& foothold : query.footholds_near(access.point, off_the_mesh)) {
        if (navmesh.network_of(foothold.footing) != access.network) continue;
        located.push_back({id, &access, foothold});
        break;
      }
    }
  }
  return located;
}

}  // namespace

GraphIndex::GraphIndex(const City& city) : navmesh(city) {
  const WalkGraph& graph = city.graph;
  links_by_node = CellLists<Link>(graph.nodes.size(), [&](auto&& put) {
    std::uint32_t index = 0;
    for (const WalkGraph::Edge& edge : graph.edges) {
      put(edge.from.value, {edge.to, edge.cost, index});
      put(edge.to.value, {edge.from, edge.cost, index++});
    }
  });
  nodes_by_tile = CellLists<TileNode>(city.tiles.size(), [&](auto&& put) {
    for (const NodeId id : graph.nodes.ids()) {
      for (const Footing side : graph.nodes[id].sides) {
        put(side.tile.value, {id, {graph.nodes[id].point, side}});
      }
    }
  });
  const std::vector<TileAccess> accesses = locate_accesses(navmesh);
  accesses_by_tile = CellLists<TileAccess>(city.tiles.size(), [&](auto&& put) {
    for (const TileAccess& access : accesses) {
      put(access.foothold.footing.tile.value, access);
    }
  });
}

GraphSearch::GraphSearch(const GraphIndex& index)
    : index_(index), city_(index.navmesh.city()), query_(index.navmesh) {
  visits_.resize(city_.graph.nodes.size());
}

float GraphSearch::least_cost_from(Vec2 point) const {
  float least = goal_bounds_.empty() ? 0 : infinity;
  for (const Box& box : goal_bounds_) {
    least = std::min(least, distance_squared(box.nearest_to(point), point));
  }
  return std::sqrt(least);
}

void GraphSearch::push(float estimate, std::size_t item) {
  heap_.push_back({estimate, static_cast<std::uint32_t>(item)});
  std::push_heap(heap_.begin(), heap_.end());
}

void GraphSearch::reach(NodeId node, const Visit& visit) {
  if (visits_[node].search == search_ && visits_[node].cost <= visit.cost) return;
  visits_[node] = visit;
  push(visit.cost + least_cost_from(city_.graph.nodes[node].point), node.value);
}

void GraphSearch::offer_endings(NodeId node, const Foothold& from, float cost) {
  if (least_cost_from(from.point) > 2 * tile_size) return;
  for (const GraphIndex::TileAccess& access : index_.accesses_by_tile[from.footing.tile.value]) {
    if (!std::binary_search(goals_.begin(), goals_.end(), access.place)) continue;
    push(cost + distance(from.point, access.foothold.point), visits_.size() + endings_.size());
    endings_.push_back({node, from, cost, &access, std::nullopt});
  }
}

void GraphSearch::begin(const Foothold& start, std::span<const PlaceId> goals) {
  constexpr std::size_t most_goals_estimated = 16;
  ++search_;
  heap_.clear();
  endings_.clear();
  goals_ = goals;
  goal_bounds_.clear();
  for (const PlaceId goal : goals.first(goals.size() <= most_goals_estimated ? goals.size() : 0)) {
    Box& box = goal_bounds_.emplace_back();
    for (const Access& access : city_.places[goal].accesses) {
      box.add(access.point);
    }
  }

  offer_endings({}, start, 0);
  for (const GraphIndex::TileNode& node : index_.nodes_by_tile[start.footing.tile.value]) {
    if (const auto path = query_.path(start, node.foothold))
      reach(node.id, {search_, path->cost, {}, 0});
  }
}

void GraphSearch::expand(NodeId node, float estimate) {
  const WalkGraph::Node& here = city_.graph.nodes[node];
  const float cost = visits_[node].cost;
  if (estimate > cost + least_cost_from(here.point)) return;  // A better way was found since.
  for (const Footing side : here.sides) {
    offer_endings(node, {here.point, side}, cost);
  }
  for (const GraphIndex::Link& link : index_.links_by_node[node.value]) {
    reach(link.to, {search_, cost + link.cost, node, link.edge});
  }
}

std::optional<GraphPath> GraphSearch::find(const Foothold& start, std::span<const PlaceId> goals) {
  begin(start, goals);
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Candidate best = heap_.back();
    heap_.pop_back();
    if (best.item < visits_.size()) {
      expand({best.item}, best.estimate);
      continue;
    }
    Ending& ending = endings_[best.item - visits_.size()];
    if (ending.path) return retrace(start, ending, *ending.path);
    ending.path = query_.path(ending.from, ending.to->foothold);
    if (ending.path) push(ending.cost_so_far + ending.path->cost, best.item);
  }
  return std::nullopt;
}

GraphPath GraphSearch::retrace(const Foothold& start, const Ending& ending,
                               const LocalPath& last_piece) {
  const WalkGraph& graph = city_.graph;
  Line backwards{ending.to->access->point};
  const auto add = [&](const auto& first, const auto& last) {
    backwards.insert(backwards.end(), first, last);
  };
  add(last_piece.corners.rbegin(), last_piece.corners.rend());

  for (NodeId node = ending.node; node; node = visits_[node].previous) {
    backwards.push_back(graph.nodes[node].point);
    if (!visits_[node].previous) {
      for (const Footing side : graph.nodes[node].sides) {
        const auto first_piece = query_.path(start, {graph.nodes[node].point, side});
        if (first_piece) add(first_piece->corners.rbegin(), first_piece->corners.rend());
      }
      break;
    }
    const WalkGraph::Edge& edge = graph.edges[visits_[node].edge];
    const auto corners = std::span(graph.corners).subspan(edge.first_corner, edge.corner_count);
    if (edge.from == node) {
      add(corners.begin(), corners.end());
    } else {
      add(corners.rbegin(), corners.rend());
    }
  }
  backwards.push_back(start.point);
  return {{backwards.rbegin(), backwards.rend()}, ending.to->place, ending.to->access->entrance};
}

}  // namespace throng::city
