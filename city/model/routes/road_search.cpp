#include "city/model/routes/road_search.h"

#include <queue>
#include <ranges>

namespace throng::city {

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
  turn_bans_ = CellLists<const RoadGraphs::TurnBan*>(roads.links.size(), [&](auto&& put) {
    for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
      put(ban.links.back().value, &ban);
    }
  });
  for (const LinkId id : roads.links.ids()) {
    directions_.add(roads.line_of(id).direction());
    top_speed_ = std::max(top_speed_, roads.links[id].speed);
  }
}

bool RoadSearch::is_allowed(TravelMode travel_mode, LinkId from, LinkId to, auto&& previous) const {
  constexpr float u_turn_cosine = -0.85F;
  if (!has_mode(roads_.links[to].travel_modes, travel_mode) ||
      dot(directions_[from], directions_[to]) < u_turn_cosine)
    return false;
  return std::ranges::none_of(turn_bans_[to.value], [&](const RoadGraphs::TurnBan* ban) {
    LinkId taken = from;
    for (const LinkId banned : ban->links | std::views::reverse | std::views::drop(1)) {
      if (taken != banned) return false;
      taken = previous(taken);
    }
    return has_mode(ban->travel_modes, travel_mode);
  });
}

bool RoadSearch::may_turn(TravelMode travel_mode, LinkId from, LinkId to) const {
  return is_allowed(travel_mode, from, to, [](LinkId) { return LinkId(); });
}

void RoadSearch::run(RoadTree& tree, const Query& query) const {
  constexpr float right_angle_seconds = 4;
  tree.steps_.resize(roads_.links.size());
  for (const LinkId link : std::exchange(tree.reached_, {})) {
    tree.steps_[link] = {};
  }
  // An entry holds a lower bound on the total time, the link, its predecessor and the time so far.
  using Entry = std::tuple<float, LinkId, LinkId, float>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto offer = [&](LinkId link, LinkId previous, float seconds) {
    const Segment line = roads_.line_of(link);
    seconds +=
        query.link_seconds(link, line.length() / roads_.links[link].speed_for(query.travel_mode));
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
    tree.steps_[link] = {seconds, previous};
    tree.reached_.push_back(link);
    if (link == query.goal) return;
    for (const LinkId next : links_from(roads_.links[link].to)) {
      if (tree.seconds_to(next) < infinity ||
          !is_allowed(query.travel_mode, link, next,
                      [&](LinkId id) { return tree.steps_[id].previous; }))
        continue;
      const float bend = 1 - dot(directions_[link], directions_[next]);
      offer(next, link, seconds + right_angle_seconds * bend);
    }
  }
}

bool is_link_blocked(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
                     std::optional<Position> start) {
  const Segment line = roads.line_of(link);
  const Level level = roads.links[link].level;
  constexpr float margin = 0.1F;
  const auto blocks = [&](const CityEdit& edit, const Patch& patch) {
    return edit.kind != CityEdit::Kind::tag && !edit.object && patch.is_near(line, level, margin) &&
           !(start && patch.contains(*start) && patch.contains({line.from, level}));
  };
  return overlay.any_patch_in(line.bounds().grown(2 * margin), level, blocks);
}

}  // namespace throng::city
