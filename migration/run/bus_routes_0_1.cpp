#include "migration/run/bus_routes_0_1.h"

#include <algorithm>
#include <queue>

#include "base/box_index.h"

namespace throng::migration::v0_1 {
namespace {

struct Pattern {
  /// A stop that is outside the map is unset.
  std::vector<std::optional<RoadGraphs::BusStop>> stops;
  /// The links that the line keeps to where it can, in order of id.
  std::vector<LinkId> links;

  bool prefers(LinkId link) const {
    return links.empty() || std::ranges::binary_search(links, link);
  }
};

std::vector<Pattern> patterns_of(const city::City& city,
                                 const std::optional<city::Timetable>& timetable) {
  std::vector<Pattern> patterns;
  if (!timetable) {
    for (const RoadGraphs::BusRoute& route : city.roads.bus_routes) {
      patterns.push_back({{route.stops.begin(), route.stops.end()}, route.links});
    }
    return patterns;
  }
  Box extent;
  for (const Position& node : city.roads.nodes) {
    extent.add(Box::around(node.point, 20));
  }
  const city::Projection projection(city.origin.lon_lat);
  std::vector<std::optional<RoadGraphs::BusStop>> stops;
  for (const auto& [name, lon_lat] : timetable->stops) {
    const bool is_near = std::abs(lon_lat.lat - city.origin.lon_lat.lat) < 1;
    const Vec2 point = is_near ? projection.to_local(lon_lat) : Vec2{infinity, infinity};
    stops.push_back(extent.contains(point) ? std::optional(RoadGraphs::BusStop{name, point})
                                           : std::nullopt);
  }
  for (const city::Timetable::Pattern& listed : timetable->patterns) {
    Pattern& pattern = patterns.emplace_back();
    for (const std::uint32_t stop : listed.calls) {
      pattern.stops.push_back(stops.at(stop));
    }
  }
  return patterns;
}

class BusRouter {
 public:
  BusRouter(const city::City& city, const RoadIndex& index)
      : index_(index),
        roads_(city.roads),
        kerb_side_(city.driving_side == city::DrivingSide::left ? 1 : -1),
        boxes_(BoxIndex::of(roads_.links, [&](const RoadGraphs::Link& link) {
          return Segment{roads_.nodes[link.from].point, roads_.nodes[link.to].point}.bounds();
        })) {}

  std::vector<BusRoute> route(const Pattern& pattern) {
    std::vector<BusRoute> parts;
    std::vector<Candidate> candidates;
    const auto finish = [&] {
      if (candidates.empty()) return;
      BusRoute best = std::ranges::min_element(candidates, {}, &Candidate::seconds)->route;
      if (best.calls.size() > 1) parts.push_back(extended(std::move(best), pattern));
      candidates.clear();
    };
    for (std::size_t stop = 0; stop < pattern.stops.size(); ++stop) {
      if (!pattern.stops[stop]) {
        finish();
        continue;
      }
      std::vector<Candidate> next = candidates_at(stop, pattern);
      if (next.empty()) continue;
      std::vector<Candidate> reached;
      if (!candidates.empty()) reached = connect(candidates, next, pattern);
      if (reached.empty()) finish();
      candidates = std::move(reached.empty() ? next : reached);
    }
    finish();
    return parts;
  }

 private:
  struct Candidate {
    float seconds = 0;
    BusRoute route;
  };

  std::vector<Candidate> candidates_at(std::size_t stop, const Pattern& pattern) const {
    const RoadGraphs::BusStop& sign = *pattern.stops[stop];
    std::vector<Candidate> candidates;
    for (const std::uint32_t near : boxes_.overlapping(Box::around(sign.point, 30))) {
      const LinkId link{near};
      const Segment line = roads_.line_of(link);
      if (!has_mode(roads_.links[link].travel_modes, TravelMode::bus) ||
          line.distance_to(sign.point) > 30)
        continue;
      const bool is_wrong_side = cross(line.direction(), sign.point - line.from) * kerb_side_ < -1;
      const float seconds = line.distance_to(sign.point) * 4 + (is_wrong_side ? 60.0F : 0.0F) +
                            (pattern.prefers(link) ? 0.0F : 60.0F) +
                            (roads_.links[link].level != ground_level ? 10.0F : 0.0F);
      candidates.push_back({seconds, {{link}, {{stop, 0, sign}}}});
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::seconds);
    candidates.resize(std::min<std::size_t>(candidates.size(), 8));
    return candidates;
  }

  /// Dijkstra's search over links, which fills `seconds_` and `previous_`.
  void search(std::span<const Candidate> starts, float max_seconds, const Pattern& pattern) {
    seconds_.assign(roads_.links.size(), infinity);
    previous_.assign(roads_.links.size(), LinkId());
    using Entry = std::tuple<float, LinkId, LinkId>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto offer = [&](LinkId link, LinkId before, float so_far) {
      float own = roads_.line_of(link).length() / roads_.links[link].speed;
      if (pattern.links.empty() || !pattern.prefers(link))
        own = own * (roads_.links[link].road_class <= RoadGraphs::RoadClass::street ? 1.5F : 1.0F) *
              (pattern.links.empty() ? 1.0F : 3.0F);
      if (so_far + own < max_seconds) open.emplace(so_far + own, link, before);
    };
    const float least = std::ranges::min_element(starts, {}, &Candidate::seconds)->seconds;
    for (const Candidate& start : starts) {
      offer(start.route.links.back(), {}, start.seconds - least);
    }
    while (!open.empty()) {
      const auto [seconds, link, before] = open.top();
      open.pop();
      if (seconds_[link.value] < infinity) continue;
      seconds_[link.value] = seconds;
      previous_[link.value] = before;
      for (const LinkId next : index_.outgoing[roads_.links[link].to]) {
        if (seconds_[next.value] == infinity &&
            index_.may_turn(TravelMode::bus, link, next, previous_))
          offer(next, link,
                seconds + 4 * (1 - dot(index_.directions[link], index_.directions[next])));
      }
    }
  }

  std::vector<Candidate> connect(std::span<const Candidate> starts, std::span<const Candidate> ends,
                                 const Pattern& pattern) {
    const Vec2 from = starts.front().route.calls.back().sign.point;
    const BusRoute::Call& call = ends.front().route.calls.front();
    search(starts, 400 + distance(from, call.sign.point), pattern);
    std::vector<Candidate> reached;
    for (const Candidate& end : ends) {
      const LinkId link = end.route.links.front();
      if (seconds_[link.value] == infinity) continue;
      std::vector<LinkId> backwards;
      for (LinkId taken = link; taken; taken = previous_[taken.value]) {
        backwards.push_back(taken);
      }
      const Segment line = roads_.line_of(link);
      if (backwards.size() == 1 &&
          line.fraction_nearest_to(call.sign.point) <= line.fraction_nearest_to(from))
        continue;
      BusRoute joined = std::ranges::find(starts, backwards.back(), [](const Candidate& start) {
                          return start.route.links.back();
                        })->route;
      joined.links.insert(joined.links.end(), backwards.rbegin() + 1, backwards.rend());
      joined.calls.push_back({call.stop, joined.links.size() - 1, call.sign});
      reached.push_back({seconds_[link.value] + end.seconds, std::move(joined)});
    }
    return reached;
  }

  std::vector<LinkId> straightest_links(LinkId link, bool goes_on, const Pattern& pattern) const {
    const float wanted = pattern.links.empty() ? 80 : 300;
    std::vector<LinkId> run;
    for (float metres = 0; metres < wanted; metres += roads_.line_of(link).length()) {
      std::pair best{0.0F, LinkId()};
      for (const LinkId other : goes_on ? index_.outgoing[roads_.links[link].to]
                                        : index_.incoming[roads_.links[link].from]) {
        if (has_mode(roads_.links[other].travel_modes, TravelMode::bus) && pattern.prefers(other) &&
            index_.may_turn(TravelMode::bus, goes_on ? link : other, goes_on ? other : link))
          best =
              std::min(best, {-1 - dot(index_.directions[link], index_.directions[other]), other});
      }
      if (!best.second || std::ranges::count(run, best.second) > 0) break;
      run.push_back(link = best.second);
    }
    return run;
  }

  BusRoute extended(BusRoute part, const Pattern& pattern) const {
    const std::vector<LinkId> before = straightest_links(part.links.front(), false, pattern);
    const std::vector<LinkId> after = straightest_links(part.links.back(), true, pattern);
    part.links.insert(part.links.begin(), before.rbegin(), before.rend());
    part.links.insert(part.links.end(), after.begin(), after.end());
    for (BusRoute::Call& call : part.calls) {
      call.link += before.size();
    }
    return part;
  }

  const RoadIndex& index_;
  const RoadGraphs& roads_;
  float kerb_side_;
  BoxIndex boxes_;
  std::vector<float> seconds_;
  std::vector<LinkId> previous_;
};

}  // namespace

RoadIndex::RoadIndex(const RoadGraphs& graphs)
    : roads(graphs), outgoing(graphs.nodes.size()), incoming(graphs.nodes.size()) {
  for (const LinkId id : roads.links.ids()) {
    outgoing.at(roads.links[id].from).push_back(id);
    incoming.at(roads.links[id].to).push_back(id);
    directions.add(roads.line_of(id).direction());
  }
  bans_by_last_link_.resize(roads.links.size());
  for (const RoadGraphs::TurnBan& ban : roads.turn_bans) {
    bans_by_last_link_[ban.links.back()].push_back(&ban);
  }
}

bool RoadIndex::may_turn(TravelMode mode, LinkId from, LinkId to,
                         const std::vector<LinkId>& previous) const {
  if (!has_mode(roads.links[to].travel_modes, mode) ||
      dot(directions[from], directions[to]) < -0.85F)
    return false;
  return std::ranges::none_of(bans_by_last_link_[to], [&](const RoadGraphs::TurnBan* ban) {
    LinkId taken = from;
    for (auto banned = ban->links.rbegin() + 1; banned != ban->links.rend(); ++banned) {
      if (taken != *banned) return false;
      taken = previous.empty() ? LinkId() : previous[taken.value];
    }
    return has_mode(ban->travel_modes, mode);
  });
}

std::vector<BusRoute> route_buses(const city::City& city, const RoadIndex& index,
                                  const std::optional<city::Timetable>& timetable) {
  const std::vector<Pattern> patterns = patterns_of(city, timetable);
  BusRouter router(city, index);
  std::vector<BusRoute> routes;
  for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    for (BusRoute& route : router.route(patterns[pattern])) {
      route.pattern = pattern;
      routes.push_back(std::move(route));
    }
  }
  return routes;
}

}  // namespace throng::migration::v0_1
