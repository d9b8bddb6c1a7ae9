#include "city/model/road_search.h"

#include <queue>
#include <ranges>

namespace throng::city {

std::vector<LinkId> RoadTree::way_to(LinkId link) const {
  std::vector<LinkId> way;
  for (; link; link = steps_[link].before) {
    way.push_back(link);
  }
  std::ranges::reverse(way);
  return way;
}

RoadSearch::RoadSearch(const RoadGraphs& roads) : roads_(roads) {
  const auto by = [&](std::uint32_t RoadGraphs::Link::* node) {
    return CellLists<LinkId>(roads.nodes.size(), [&](auto&& put) {
      for (const LinkId id : roads.links.ids()) {
        put(roads.links[id].*node, id);
      }
    });
  };
  leaving_ = by(&RoadGraphs::Link::from);
  arriving_ = by(&RoadGraphs::Link::to);
  bans_ = CellLists<const RoadGraphs::Ban*>(roads.links.size(), [&](auto&& put) {
    for (const RoadGraphs::Ban& ban : roads.bans) {
      put(ban.links.back().value, &ban);
    }
  });
  for (const LinkId id : roads.links.ids()) {
    directions_.add(roads.line_of(id).direction());
    top_speed_ = std::max(top_speed_, roads.links[id].speed);
  }
}

bool RoadSearch::is_allowed(Traveller traveller, LinkId from, LinkId to, auto&& before) const {
  constexpr float doubling_back = -0.85F;
  if (!has(roads_.links[to].travellers, traveller) ||
      dot(directions_[from], directions_[to]) < doubling_back)
    return false;
  return std::ranges::none_of(bans_[to.value], [&](const RoadGraphs::Ban* ban) {
    LinkId taken = from;
    for (const LinkId banned : ban->links | std::views::reverse | std::views::drop(1)) {
      if (taken != banned) return false;
      taken = before(taken);
    }
    return has(ban->travellers, traveller);
  });
}

bool RoadSearch::may_turn(Traveller traveller, LinkId from, LinkId to) const {
  return is_allowed(traveller, from, to, [](LinkId) { return LinkId(); });
}

void RoadSearch::grow(RoadTree& tree, const Wish& wish) const {
  constexpr float seconds_for_a_right_angle = 4;
  tree.steps_.resize(roads_.links.size());
  for (const LinkId link : std::exchange(tree.reached_, {})) {
    tree.steps_[link] = {};
  }
  // An entry holds a lower bound on the total time, the link, its predecessor and the time so far.
  using Entry = std::tuple<float, LinkId, LinkId, float>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto offer = [&](LinkId link, LinkId before, float seconds) {
    const Segment line = roads_.line_of(link);
    seconds += wish.seconds_on(link, line.length() / roads_.links[link].speed_for(wish.traveller));
    const float left = wish.goal ? distance(line.to, roads_.line_of(wish.goal).to) / top_speed_ : 0;
    if (seconds < wish.most_seconds) open.emplace(seconds + left, link, before, seconds);
  };
  for (const auto& [start, seconds] : wish.starts) {
    offer(start, {}, seconds);
  }
  while (!open.empty()) {
    const auto [least, link, before, seconds] = open.top();
    open.pop();
    if (tree.seconds_to(link) < infinity) continue;
    tree.steps_[link] = {seconds, before};
    tree.reached_.push_back(link);
    if (link == wish.goal) return;
    for (const LinkId next : links_from(roads_.links[link].to)) {
      if (tree.seconds_to(next) < infinity ||
          !is_allowed(wish.traveller, link, next,
                      [&](LinkId id) { return tree.steps_[id].before; }))
        continue;
      const float bend = 1 - dot(directions_[link], directions_[next]);
      offer(next, link, seconds + seconds_for_a_right_angle * bend);
    }
  }
}

bool is_barred(const RoadGraphs& roads, LinkId link, const Overlay& overlay,
               std::optional<Position> spared) {
  const Segment line = roads.line_of(link);
  const Level level = roads.links[link].level;
  return std::ranges::any_of(overlay.alterations(), [&](const Alteration& alteration) {
    return alteration.kind != Alteration::Kind::tag &&
           std::ranges::any_of(alteration.patches, [&](const Patch& patch) {
             return patch.is_near(line, level, 0.1F) &&
                    !(spared && patch.holds(*spared) && patch.holds({line.from, level}));
           });
  });
}

}  // namespace throng::city
