#include "city/routing/graph_search.h"

namespace throng::city {

GraphSearch::GraphSearch(const Navmesh& navmesh, const WalkGraph& graph,
                         const Congestion& congestion)
    : navmesh_(navmesh),
      graph_(graph),
      congestion_(congestion),
      jammed_(navmesh.city().tiles.size()),
      query_(navmesh),
      start_query_(navmesh) {
  visits_.resize(graph.nodes().size());
}

void GraphSearch::push(float estimate, std::size_t item) {
  heap_.push_back({estimate, static_cast<std::uint32_t>(item)});
  std::push_heap(heap_.begin(), heap_.end());
}

void GraphSearch::reach(WalkGraph::Member member, float cost, NodeId previous) {
  Visit& visit = visits_[member.node];
  if (visit.search != search_)
    visit = {search_, infinity, least_to_go(graph_.nodes()[member.node].point)};
  if (cost >= visit.cost || visit.is_expanded) return;
  visit = {search_, cost, visit.least_to_go, previous, member.side};
  push(cost + visit.least_to_go, member.node.value);
}

bool GraphSearch::has_jams(Footing footing) {
  if (congestion_.jams().empty()) return false;
  std::optional<bool>& is_jammed = jammed_[footing.tile.value];
  if (!is_jammed.has_value()) {
    const TileKey key = navmesh_.city().tiles[footing.tile].key;
    is_jammed = congestion_.touches(key.bounds(), key.level);
  }
  return *is_jammed;
}

std::optional<LocalPath> GraphSearch::delayed(std::optional<LocalPath> path, const Foothold& from,
                                              Vec2 to) const {
  if (!path) return path;
  const Level level = navmesh_.level_of(from.footing);
  Vec2 last = from.point;
  for (const Vec2 corner : path->corners) {
    path->cost[0] += congestion_.delay_along({std::exchange(last, corner), corner}, level);
  }
  path->cost[0] += congestion_.delay_along({last, to}, level);
  return path;
}

std::optional<LocalPath> GraphSearch::path_from_start(const Foothold& to) {
  auto usual = start_query_.path_from_flood(to, weights_->costs());
  if (!jam_flood_ || !usual) return usual;
  usual = delayed(std::move(usual), start_, to.point);
  const std::vector<std::uint16_t> corridor = jam_flood_->corridor_to(to.footing.polygon);
  if (corridor.empty()) return usual;
  auto other =
      delayed(start_query_.path_through(corridor, to.point, weights_->costs()), start_, to.point);
  return other && usual && other->cost[0] < usual->cost[0] ? other : usual;
}

std::span<const float> GraphSearch::costs_from(NodeId id, std::size_t side) {
  const WalkGraph::Node& node = graph_.nodes()[id];
  const std::uint32_t patch = graph_.patch_of(node.sides[side]);
  const WeightedGraph::Links& links = weights_->links_of(patch, query_);
  const std::span<const float> usual = links.costs_from(node.slots[side]);
  if (!has_jams(node.sides[side])) return usual;

  std::vector<float>& costs = delayed_costs_[{weights_, id, side}];
  for (std::size_t slot = costs.size(); slot < usual.size(); ++slot) {
    LocalPath path{{usual[slot]}};
    if (usual[slot] < infinity)
      links.add_corners(node.slots[side], slot,
                        [&](Vec2 corner) { path.corners.push_back(corner); });
    const Vec2 end = graph_.nodes()[graph_.members_of(patch)[slot].node].point;
    costs.push_back(delayed(std::move(path), {node.point, node.sides[side]}, end).value().cost[0]);
  }
  return costs;
}

void GraphSearch::try_beginning(std::size_t slot) {
  const WalkGraph::Member member = graph_.members_of(graph_.patch_of(start_.footing))[slot];
  if (visits_[member.node].search == search_ && visits_[member.node].is_expanded) return;
  auto path = path_from_start(graph_.foothold_of(member));
  if (!path) return;
  beginnings_[slot] = std::move(path->corners);
  reach(member, path->cost[0], {});
}

void GraphSearch::offer_endings(NodeId node, const Foothold& from, float cost) {
  const std::uint32_t patch = graph_.patch_of(from.footing);
  auto entry = std::partition_point(targets_.begin(), targets_.end(),
                                    [&](const auto& other) { return other.first < patch; });
  for (; entry != targets_.end() && entry->first == patch; ++entry) {
    push(cost + haste_ * distance(from.point, entry->second->foothold.point),
         visits_.size() + beginnings_.size() + endings_.size());
    endings_.push_back({node, from, cost, entry->second, std::nullopt});
  }
}

void GraphSearch::begin(const Foothold& start, std::span<const Target> targets) {
  ++search_;
  heap_.clear();
  endings_.clear();
  targets_.clear();
  target_bounds_ = {};
  for (const Target& target : targets) {
    if (graph_.network_of(target.foothold.footing) != graph_.network_of(start.footing)) continue;
    targets_.emplace_back(graph_.patch_of(target.foothold.footing), &target);
    target_bounds_.add(target.foothold.point);
  }
  if (targets_.empty()) return;
  std::sort(targets_.begin(), targets_.end());

  // Streets are longer than the straight line. Inflating the heuristic saves most of the search,
  // but could pick the wrong one of several places, so it is done only for a single place.
  constexpr float usual_detour = 1.2F;
  haste_ = targets.front().place == targets.back().place ? usual_detour : 1;
  start_ = start;
  start_query_.flood(start, weights_->costs());
  jam_flood_.reset();
  if (has_jams(start.footing)) jam_flood_.emplace(navmesh_, start, weights_->costs(), congestion_);
  const std::span<const WalkGraph::Member> members =
      graph_.members_of(graph_.patch_of(start.footing));
  beginnings_.resize(members.size());
  offer_endings({}, start, 0);
  for (std::size_t slot = 0; slot < members.size(); ++slot) {
    const Vec2 point = graph_.nodes()[members[slot].node].point;
    push(distance(start.point, point) + least_to_go(point), visits_.size() + slot);
  }
}

void GraphSearch::expand(NodeId id, float estimate) {
  Visit& visit = visits_[id];
  if (visit.is_expanded || estimate != visit.cost + visit.least_to_go) return;  // Stale entry.
  visit.is_expanded = true;
  // Only the far side is expanded: on the near side, the previous node has direct links already.
  const std::size_t side = 1 - visit.side;
  const WalkGraph::Node& node = graph_.nodes()[id];
  const std::uint32_t patch = graph_.patch_of(node.sides[side]);
  if (weights_->bars(id, side)) return;
  // The navmesh is flat, so a change of level is charged here, in metres.
  constexpr float climb = 12;
  // The time spent waiting for a lift and riding it, expressed as metres of walking.
  constexpr float ride = 40;
  const bool is_level = navmesh_.level_of(node.sides[0]) == navmesh_.level_of(node.sides[1]);
  const float cost = visit.cost + (node.is_in_a_shaft ? ride : is_level ? 0 : climb);
  offer_endings(id, {node.point, node.sides[side]}, cost);
  const std::span<const WalkGraph::Member> members = graph_.members_of(patch);
  const std::span<const float> costs = costs_from(id, side);
  for (std::size_t slot = 0; slot < members.size(); ++slot) {
    reach(members[slot], cost + costs[slot], id);
  }
}

std::optional<GraphPath> GraphSearch::find(const WeightedGraph& weights, const Foothold& start,
                                           std::span<const Target> targets) {
  weights_ = &weights;
  begin(start, targets);
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Candidate best = heap_.back();
    heap_.pop_back();
    if (best.item < visits_.size()) {
      expand({best.item}, best.estimate);
      continue;
    }
    if (best.item < visits_.size() + beginnings_.size()) {
      try_beginning(best.item - visits_.size());
      continue;
    }
    Ending& ending = endings_[best.item - visits_.size() - beginnings_.size()];
    if (ending.path) return retrace(start, ending, *ending.path);
    const Foothold& end = ending.to->foothold;
    ending.path =
        ending.node || !jam_flood_
            ? delayed(query_.path(ending.from, end, weights.costs()), ending.from, end.point)
            : path_from_start(end);
    if (ending.path && ending.path->cost[0] < infinity)
      push(ending.cost_so_far + ending.path->cost[0], best.item);
  }
  return std::nullopt;
}

GraphPath GraphSearch::retrace(const Foothold& start, const Ending& ending,
                               const LocalPath& last_piece) {
  std::vector<Position> backwards;
  Level level = navmesh_.level_of(ending.from.footing);
  const auto add = [&](Vec2 point) { backwards.push_back({point, level}); };
  add(ending.to->point);
  std::for_each(last_piece.corners.rbegin(), last_piece.corners.rend(), add);

  for (NodeId id = ending.node; id; id = visits_[id].previous) {
    const WalkGraph::Node& node = graph_.nodes()[id];
    const Visit& visit = visits_[id];
    const std::uint32_t patch = graph_.patch_of(node.sides[visit.side]);
    level = navmesh_.level_of(node.sides[visit.side]);
    add(node.point);
    if (visit.previous) {
      const WalkGraph::Node& previous = graph_.nodes()[visit.previous];
      const std::size_t its_side = graph_.patch_of(previous.sides[0]) == patch ? 0 : 1;
      weights_->links_of(patch, query_)
          .add_corners(node.slots[visit.side], previous.slots[its_side], add);
    } else {
      const Line& first_piece = beginnings_[node.slots[visit.side]];
      std::for_each(first_piece.rbegin(), first_piece.rend(), add);
    }
  }
  add(start.point);
  return {{backwards.rbegin(), backwards.rend()}, *ending.to};
}

}  // namespace throng::city
