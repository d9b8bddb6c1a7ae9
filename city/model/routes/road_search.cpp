#include "city/model/routes/road_search.h"

#include <queue>
#include <set>

namespace throng::city {
namespace {

bool ends_with(std::span<const LinkId> path, std::span<const LinkId> end) {
  return path.size() >= end.size() && std::ranges::equal(path.last(end.size()), end);
}

float usual_speed(TravelMode travel_mode, float limit) {
  constexpr float cycling_speed = 16 / 3.6F;
  return travel_mode == TravelMode::bicycle ? std::min(limit, cycling_speed) : limit;
}

}  // namespace

std::vector<LinkId> RoadTree::path_to(LinkId link) const {
  std::vector<LinkId> path;
  for (; link; link = steps_[link].previous) {
    path.push_back(link);
  }
  std::ranges::reverse(path);
  return path;
}

RoadSearch::RoadSearch(const RoadGraphs& roads) : roads_(roads) {
  const auto by = [&](std::uint32_t RoadGraphs::Link::* node) {
    return CellLists<LinkId>(roads.nodes.size(), [&](auto&& put) {
      for (const LinkId id : roads.links.ids()) {
        put(roads.links[id].*node, id);
      }
    });
  };
  outgoing_ = by(&RoadGraphs::Link::from);
  incoming_ = by(&RoadGraphs::Link::to);
  turn_bans_ = CellLists<std::uint32_t>(roads.links.size(), [&](auto&& put) {
    for (std::uint32_t ban = 0; ban < roads.turn_bans.size(); ++ban) {
      put(roads.turn_bans[ban].links.back().value, ban);
    }
  });
  barriers_ = CellLists<std::uint32_t>(roads.nodes.size(), [&](auto&& put) {
    for (std::uint32_t barrier = 0; barrier < roads.barriers.size(); ++barrier) {
      put(roads.barriers[barrier].node, barrier);
    }
  });
  for (const auto& [node, radius] : roads.turning_places) {
    turning_radii_[node] = radius;
  }
  for (const LinkId id : roads.links.ids()) {
    directions_.add(roads.line_of(id).direction());
    turning_round_.add(find_modes_turning_round(id));
    top_speed_ = std::max(top_speed_, roads.links[id].top_speed());
  }
}

TravelModes RoadSearch::find_modes_turning_round(LinkId id) const {
  const RoadGraphs::Link& link = roads_.links[id];
  if (turning_radius_at(link.to) > 0) return link.travel_modes;
  // Other vehicles leave the road at a dead end, which may be the edge of the map.
  const bool is_terminus = std::ranges::none_of(links_from(link.to), [&](LinkId next) {
    return roads_.links[next].to != link.from &&
           has_mode(roads_.links[next].travel_modes, TravelMode::bus);
  });
  TravelModes modes = is_terminus ? mask_of(TravelMode::bus) : 0;
  for (const std::uint32_t barrier : barriers_[link.to]) {
    modes |= roads_.barriers[barrier].travel_modes;
  }
  modes &= link.travel_modes;
  return modes != 0 && has_room_to_turn_round(id) ? modes : 0;
}

// A vehicle that turned round in a short stub would block the junction before it.
bool RoadSearch::has_room_to_turn_round(LinkId id) const {
  constexpr float min_length = 25;
  const auto least_class = std::min(roads_.links[id].road_class, RoadGraphs::RoadClass::street);
  std::uint32_t ahead = roads_.links[id].to;
  std::uint32_t node = roads_.links[id].from;
  for (float metres = roads_.line_of(id).length(); metres < min_length;) {
    std::set<std::uint32_t> neighbours;
    for (const auto& links : {links_from(node), links_into(node)}) {
      for (const LinkId other : links) {
        const RoadGraphs::Link& link = roads_.links[other];
        if (link.road_class >= least_class) neighbours.insert({link.from, link.to});
      }
    }
    neighbours.erase(node);
    neighbours.erase(ahead);
    if (neighbours.size() != 1) return false;
    ahead = std::exchange(node, *neighbours.begin());
    metres += std::max(distance(roads_.nodes[ahead].point, roads_.nodes[node].point), 0.1F);
  }
  return true;
}

float RoadSearch::turning_radius_at(std::uint32_t node) const {
  const auto place = turning_radii_.find(node);
  return place == turning_radii_.end() ? 0 : place->second;
}

bool RoadSearch::is_u_turn(LinkId from, LinkId to) const {
  constexpr float u_turn_cosine = -0.85F;
  return dot(directions_[from], directions_[to]) < u_turn_cosine;
}

bool RoadSearch::has_timed_turn_onto(LinkId to) const {
  const auto has_rules = [](std::span<const std::uint32_t> indices, const auto& all) {
    return std::ranges::any_of(indices, [&](auto at) { return !all[at].access_rules.empty(); });
  };
  return has_rules(turn_bans_[to.value], roads_.turn_bans) ||
         has_rules(barriers_[roads_.links[to].from], roads_.barriers);
}

RoadAccess RoadSearch::access_of_turn(TravelMode travel_mode, LinkId from, LinkId to,
                                      const RoadRules& rules, auto&& has_come_along) const {
  const RoadGraphs::Link& link = roads_.links[to];
  if (!has_mode(link.travel_modes, travel_mode)) return RoadAccess::no;
  const bool goes_back = link.to == roads_.links[from].from;
  if (is_u_turn(from, to) && (!has_mode(turning_round_[from], travel_mode) ||
                              (!goes_back && turning_radius_at(link.from) == 0)))
    return RoadAccess::no;
  RoadAccess access = RoadAccess::yes;
  for (const std::uint32_t ban : turn_bans_[to.value]) {
    const std::vector<LinkId>& links = roads_.turn_bans[ban].links;
    if (has_come_along(std::span(links).first(links.size() - 1)))
      access = std::max(access, rules.access_at_ban(ban, travel_mode));
  }
  for (const std::uint32_t barrier : barriers_[link.from]) {
    if (!goes_back) access = std::max(access, rules.access_at_barrier(barrier, travel_mode));
  }
  return access;
}

bool RoadSearch::may_turn(TravelMode travel_mode, LinkId from, LinkId to) const {
  return may_turn(travel_mode, std::array{from, to}, rules_at_any_time_);
}

bool RoadSearch::may_turn(TravelMode travel_mode, std::span<const LinkId> path,
                          const RoadRules& rules) const {
  const std::span<const LinkId> passed = path.first(path.size() - 1);
  const auto has_come_along = [&](auto links) { return ends_with(passed, links); };
  return access_of_turn(travel_mode, passed.back(), path.back(), rules, has_come_along) !=
         RoadAccess::no;
}

float RoadSearch::turn_seconds(LinkId from, LinkId to, const RoadTree& tree, const Query& query,
                               const RoadRules& rules) const {
  constexpr float right_angle_seconds = 4;
  constexpr float turning_place_seconds = 10;
  /// Turning to and fro in the street is a last resort.
  constexpr float three_point_turn_seconds = 120;
  const TravelMode mode = query.travel_mode;
  const RoadAccess turn = access_of_turn(mode, from, to, rules, [&](auto links) {
    LinkId taken = from;
    for (; !links.empty() && taken == links.back(); links = links.first(links.size() - 1)) {
      taken = tree.steps_[taken].previous;
    }
    return links.empty() || (!taken && ends_with(query.passed, links));
  });
  const RoadAccess before = rules.access(from, mode);
  const RoadAccess after = rules.access(to, mode);
  if (turn == RoadAccess::no || (after == RoadAccess::no && before != RoadAccess::no))
    return infinity;
  float seconds = right_angle_seconds * (1 - dot(directions_[from], directions_[to]));
  if (is_u_turn(from, to))
    seconds += turning_radius_at(roads_.links[from].to) > 0 ? turning_place_seconds
                                                            : three_point_turn_seconds;
  const bool goes_through =
      turn != RoadAccess::yes || (before != RoadAccess::yes && after == RoadAccess::yes &&
                                  tree.steps_[from].has_left_start_area);
  return goes_through ? seconds + query.through_seconds : seconds;
}

void RoadSearch::run(RoadTree& tree, const Query& query) const {
  /// This takes a vehicle out of a closure by a short way.
  constexpr float closed_link_factor = 10;
  const TravelMode mode = query.travel_mode;
  const RoadRules& rules = query.rules != nullptr ? *query.rules : rules_at_any_time_;
  tree.steps_.resize(roads_.links.size());
  for (const LinkId link : std::exchange(tree.reached_, {})) {
    tree.steps_[link] = {};
  }
  // An entry holds a lower bound on the total time, the link, its predecessor and the time so far.
  using Entry = std::tuple<float, LinkId, LinkId, float>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto offer = [&](LinkId link, LinkId previous, float seconds) {
    const Segment line = roads_.line_of(link);
    const float factor = rules.access(link, mode) == RoadAccess::no ? closed_link_factor : 1;
    const float speed = usual_speed(mode, rules.speed_limit(link, mode));
    seconds += query.link_seconds(link, factor * line.length() / speed);
    const float remaining =
        query.goal ? distance(line.to, roads_.line_of(query.goal).to) / top_speed_ : 0;
    if (seconds < query.max_seconds) open.emplace(seconds + remaining, link, previous, seconds);
  };
  for (const auto& [start, seconds] : query.starts) {
    offer(start, {}, seconds);
  }
  while (!open.empty()) {
    const auto [lower_bound, link, previous, seconds] = open.top();
    open.pop();
    if (tree.seconds_to(link) < infinity) continue;
    tree.steps_[link] = {seconds, previous,
                         rules.access(link, mode) == RoadAccess::yes ||
                             (previous && tree.steps_[previous].has_left_start_area)};
    tree.reached_.push_back(link);
    if (link == query.goal) return;
    for (const LinkId next : links_from(roads_.links[link].to)) {
      const float turn = tree.seconds_to(next) < infinity
                             ? infinity
                             : turn_seconds(link, next, tree, query, rules);
      if (turn < infinity) offer(next, link, seconds + turn);
    }
  }
}

bool is_link_blocked(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
                     std::optional<Position> start) {
  const Segment line = roads.line_of(link);
  const Level level = roads.links[link].level;
  constexpr float margin = 0.1F;
  const auto blocks = [&](const CityEdit& edit, const Patch& patch) {
    return edit.kind != CityEdit::Kind::tag && !edit.object && !edit.after_hours &&
           patch.is_near(line, level, margin) &&
           !(start && patch.contains(*start) && patch.contains({line.from, level}));
  };
  return overlay.any_patch_in(line.bounds().grown(2 * margin), level, blocks);
}

}  // namespace throng::city
