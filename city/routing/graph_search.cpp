#include "city/routing/graph_search.h"

#include <queue>

namespace throng::city {

GraphSearch::GraphSearch(const Navmesh& navmesh, const WalkGraph& graph,
                         const Congestion& congestion)
    : navmesh_(navmesh), graph_(graph), congestion_(congestion) {
  jammed_.resize(navmesh.city().tiles.size());
  visits_.resize(graph.nodes().size());
}

void GraphSearch::push(float estimate, std::size_t item) {
  heap_.push_back({estimate, static_cast<std::uint32_t>(item)});
  std::push_heap(heap_.begin(), heap_.end());
}

void GraphSearch::relax(WalkGraph::Member member, float cost, NodeId previous) {
  Visit& visit = visits_[member.node];
  if (visit.search != search_)
    visit = {search_, infinity, heuristic(graph_.nodes()[member.node].point)};
  if (cost >= visit.cost || visit.is_expanded) return;
  visit = {search_, cost, visit.heuristic, previous, member.side};
  push(cost + visit.heuristic, member.node.value);
}

bool GraphSearch::has_jams(PolygonRef polygon_ref) {
  if (bypass_ == nullptr) return false;
  if (has_bottleneck(polygon_ref)) return true;
  std::optional<bool>& is_jammed = jammed_[polygon_ref.tile.value];
  if (!is_jammed.has_value()) {
    const TileKey key = navmesh_.city().tiles[polygon_ref.tile].key;
    is_jammed = congestion_.touches(key.bounds(), key.level);
  }
  return *is_jammed;
}

bool GraphSearch::has_bottleneck(PolygonRef polygon_ref) const {
  const TileKey key = navmesh_.city().tiles[polygon_ref.tile].key;
  return bypass_ != nullptr && key.level == bypass_->holdup.head.level &&
         key.bounds().grown(Holdup::bottleneck_radius).contains(bypass_->holdup.head.point);
}

float GraphSearch::delay_along(const Segment& line, Level level) const {
  if (bypass_ == nullptr) return 0;
  return congestion_.delay_along(line, level) +
         (bypass_->holdup.passes_bottleneck(line, level) ? 2 * bypass_->max_cost : 0);
}

std::optional<LocalPath> GraphSearch::with_delays(std::optional<LocalPath> path,
                                                  const NavPoint& from, Vec2 to) const {
  if (!path || bypass_ == nullptr) return path;
  const Level level = navmesh_.level_of(from.polygon_ref);
  Vec2 last = from.point;
  for (const Vec2 corner : path->corners) {
    path->cost[0] += delay_along({std::exchange(last, corner), corner}, level);
  }
  path->cost[0] += delay_along({last, to}, level);
  return path;
}

/// Dijkstra's search over one tile's polygons, for what Detour's own search cannot do. That has
/// only one cost per polygon, so it misses a jam in a hall. And it takes forbidden ground to be
/// merely expensive, so it may step out of it and back in.
void GraphSearch::flood_polygons() {
  const std::vector<NavPolygon> polygons = navmesh_.polygons_of(start_.polygon_ref.tile);
  const Level level = navmesh_.level_of(start_.polygon_ref);
  polygon_visits_.resize(polygons.size());
  polygon_visits_[start_.polygon_ref.polygon] = {0, start_.point};
  const auto is_forbidden = [&](std::uint16_t polygon) {
    return weights_->reachability().is_forbidden(polygons[polygon].tags);
  };

  using Entry = std::pair<float, std::uint16_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, start_.polygon_ref.polygon);
  while (!open.empty()) {
    const auto [cost, index] = open.top();
    open.pop();
    if (cost > polygon_visits_[index].cost) continue;
    const Vec2 from = polygon_visits_[index].entry;
    for (const NavPolygon::Edge& edge : polygons[index].edges) {
      if (!edge.neighbour || (is_forbidden(*edge.neighbour) && !is_forbidden(index))) continue;
      const Segment across{from, edge.line.nearest_to(from)};
      const float total = cost + across.length() * weights_->costs().of(polygons[index].tags) +
                          delay_along(across, level);
      if (total >= polygon_visits_[*edge.neighbour].cost) continue;
      polygon_visits_[*edge.neighbour] = {total, across.to, index};
      open.emplace(total, *edge.neighbour);
    }
  }
}

std::optional<LocalPath> GraphSearch::path_from_start(const NavPoint& to) {
  auto direct = with_delays(start_query_.path_from_flood(to, weights_->costs()), start_, to.point);
  if (!direct || (direct->cost[0] < infinity && !has_jams(start_.polygon_ref))) return direct;
  if (polygon_visits_.empty()) flood_polygons();
  if (polygon_visits_[to.polygon_ref.polygon].cost == infinity) return direct;
  std::vector<std::uint16_t> corridor{to.polygon_ref.polygon};
  while (const auto previous = polygon_visits_[corridor.back()].previous) {
    corridor.push_back(*previous);
  }
  std::ranges::reverse(corridor);
  auto other = with_delays(start_query_.path_through(corridor, to.point, weights_->costs()), start_,
                           to.point);
  return other && other->cost[0] < direct->cost[0] ? other : direct;
}

std::span<const float> GraphSearch::costs_from(NodeId id, std::size_t side) {
  const WalkGraph::Node& node = graph_.nodes()[id];
  const std::uint32_t component = graph_.component_of(node.sides[side]);
  const WeightedGraph::Links& links = weights_->links_of(component, query_);
  const std::span<const float> undelayed = links.costs_from(node.slots[side]);
  if (!has_jams(node.sides[side])) return undelayed;

  bottleneck_costs_.clear();
  std::vector<float>& costs =
      has_bottleneck(node.sides[side]) ? bottleneck_costs_ : delayed_costs_[{weights_, id, side}];
  for (std::size_t slot = costs.size(); slot < undelayed.size(); ++slot) {
    LocalPath path{{undelayed[slot]}};
    if (undelayed[slot] < infinity)
      links.add_corners(node.slots[side], slot,
                        [&](Vec2 corner) { path.corners.push_back(corner); });
    const Vec2 end = graph_.nodes()[graph_.members_of(component)[slot].node].point;
    costs.push_back(
        with_delays(std::move(path), {node.point, node.sides[side]}, end).value().cost[0]);
  }
  return costs;
}

void GraphSearch::try_first_leg(std::size_t slot) {
  const WalkGraph::Member member = graph_.members_of(graph_.component_of(start_.polygon_ref))[slot];
  if (!graph_.can_enter(member)) return;
  if (visits_[member.node].search == search_ && visits_[member.node].is_expanded) return;
  auto path = path_from_start(graph_.nav_point_of(member));
  if (!path) return;
  first_legs_[slot] = std::move(path->corners);
  relax(member, path->cost[0], {});
}

void GraphSearch::push_last_legs(NodeId node, const NavPoint& from, float cost) {
  const std::uint32_t component = graph_.component_of(from.polygon_ref);
  auto entry = std::partition_point(targets_.begin(), targets_.end(),
                                    [&](const auto& other) { return other.first < component; });
  for (; entry != targets_.end() && entry->first == component; ++entry) {
    push(cost + heuristic_weight_ * distance(from.point, entry->second->nav_point.point),
         visits_.size() + first_legs_.size() + last_legs_.size());
    last_legs_.push_back({node, from, cost, entry->second, std::nullopt});
  }
}

void GraphSearch::begin(const NavPoint& start, std::span<const Target> targets) {
  ++search_;
  heap_.clear();
  last_legs_.clear();
  targets_.clear();
  target_bounds_ = {};
  const Reachability& reachability = weights_->reachability();
  const Reachability::Part part = reachability.part_of(start.polygon_ref);
  for (const Target& target : targets) {
    if (!reachability.leads_to(part, reachability.part_of(target.nav_point.polygon_ref))) continue;
    targets_.emplace_back(graph_.component_of(target.nav_point.polygon_ref), &target);
    target_bounds_.add(target.nav_point.point);
  }
  if (targets_.empty()) return;
  std::sort(targets_.begin(), targets_.end());

  // Streets are longer than the straight line. Inflating the heuristic saves most of the search,
  // but could pick the wrong one of several places, so it is done only for a single place.
  constexpr float detour_factor = 1.2F;
  heuristic_weight_ = targets.front().place == targets.back().place ? detour_factor : 1;
  start_ = start;
  start_query_.flood(start, weights_->costs());
  polygon_visits_.clear();
  const std::span<const WalkGraph::Member> members =
      graph_.members_of(graph_.component_of(start.polygon_ref));
  first_legs_.resize(members.size());
  push_last_legs({}, start, 0);
  for (std::size_t slot = 0; slot < members.size(); ++slot) {
    const Vec2 point = graph_.nodes()[members[slot].node].point;
    push(distance(start.point, point) + heuristic(point), visits_.size() + slot);
  }
}

void GraphSearch::expand(NodeId id, float estimate) {
  Visit& visit = visits_[id];
  if (visit.is_expanded || estimate != visit.cost + visit.heuristic) return;  // Stale entry.
  visit.is_expanded = true;
  // Only the far side is expanded: on the near side, the previous node has direct links already.
  const std::size_t side = 1 - visit.side;
  const WalkGraph::Node& node = graph_.nodes()[id];
  const std::uint32_t component = graph_.component_of(node.sides[side]);
  if (weights_->enters_forbidden(node, side)) return;
  // The navmesh is flat, so a change of level is charged here, in metres.
  constexpr float level_change_cost = 12;
  // The time spent waiting for a lift and riding it, expressed as metres of walking.
  constexpr float shaft_cost = 40;
  const bool is_same_level = navmesh_.level_of(node.sides[0]) == navmesh_.level_of(node.sides[1]);
  const float extra = node.is_in_shaft ? shaft_cost : is_same_level ? 0 : level_change_cost;
  const float cost = visit.cost + extra;
  push_last_legs(id, {node.point, node.sides[side]}, cost);
  const std::span<const WalkGraph::Member> members = graph_.members_of(component);
  const std::span<const float> costs = costs_from(id, side);
  for (std::size_t slot = 0; slot < members.size(); ++slot) {
    relax(members[slot], cost + costs[slot], id);
  }
}

std::optional<GraphPath> GraphSearch::find(const WeightedGraph& weights, const NavPoint& start,
                                           std::span<const Target> targets, const Bypass* bypass) {
  weights_ = &weights;
  bypass_ = bypass;
  begin(start, targets);
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Candidate best = heap_.back();
    heap_.pop_back();
    if (bypass != nullptr && best.estimate > heuristic_weight_ * bypass->max_cost) break;
    if (best.item < visits_.size()) {
      expand({best.item}, best.estimate);
      continue;
    }
    if (best.item < visits_.size() + first_legs_.size()) {
      try_first_leg(best.item - visits_.size());
      continue;
    }
    LastLeg& last_leg = last_legs_[best.item - visits_.size() - first_legs_.size()];
    if (last_leg.path) return reconstruct_path(last_leg, *last_leg.path);
    const NavPoint& end = last_leg.to->nav_point;
    last_leg.path =
        with_delays(query_.path(last_leg.from, end, weights.costs()), last_leg.from, end.point);
    if (!last_leg.node && last_leg.path &&
        (last_leg.path->cost[0] == infinity || has_jams(start.polygon_ref)))
      last_leg.path = path_from_start(end);
    if (last_leg.path && last_leg.path->cost[0] < infinity)
      push(last_leg.cost_so_far + last_leg.path->cost[0], best.item);
  }
  return std::nullopt;
}

GraphPath GraphSearch::reconstruct_path(const LastLeg& last_leg, const LocalPath& last_piece) {
  std::vector<Position> backwards;
  Level level = navmesh_.level_of(last_leg.from.polygon_ref);
  const auto add = [&](Vec2 point) { backwards.push_back({point, level}); };
  add(last_leg.to->point);
  std::for_each(last_piece.corners.rbegin(), last_piece.corners.rend(), add);

  for (NodeId id = last_leg.node; id; id = visits_[id].previous) {
    const WalkGraph::Node& node = graph_.nodes()[id];
    const Visit& visit = visits_[id];
    const std::uint32_t component = graph_.component_of(node.sides[visit.side]);
    level = navmesh_.level_of(node.sides[visit.side]);
    add(node.point);
    if (visit.previous) {
      const WalkGraph::Node& previous = graph_.nodes()[visit.previous];
      const std::size_t its_side = 1 - visits_[visit.previous].side;
      weights_->links_of(component, query_)
          .add_corners(node.slots[visit.side], previous.slots[its_side], add);
    } else {
      const Line& first_piece = first_legs_[node.slots[visit.side]];
      std::for_each(first_piece.rbegin(), first_piece.rend(), add);
    }
  }
  add(start_.point);
  return {{backwards.rbegin(), backwards.rend()},
          *last_leg.to,
          last_leg.cost_so_far + last_piece.cost[0]};
}

}  // namespace throng::city
