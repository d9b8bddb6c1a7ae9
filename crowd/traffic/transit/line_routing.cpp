#include "crowd/traffic/transit/line_routing.h"

#include "base/error.h"
#include "base/random.h"

namespace throng::traffic {
namespace {

using city::RoadGraphs;

/// A bus line as the map or the timetable gives it.
struct LineSpec {
  std::string name;
  std::uint32_t pattern = 0;
  /// A stop that is outside the map is unset.
  std::vector<std::optional<RoadGraphs::BusStop>> stops;
  /// The links that the line keeps to where it can, in order of id.
  std::span<const LinkId> links;
};

/// Matches stops to links so that the whole route is quickest, because the link nearest to a stop
/// often runs the other way or belongs to a side street.
class LineRouter {
 public:
  LineRouter(const city::City& city, const city::RoadSearch& search)
      : city_(city), search_(search) {}

  /// Adds a line for each drivable part, and returns those lines, which have no timetable yet.
  std::span<RoutedLine> route(const LineSpec& spec, RoutedLines& all) {
    const std::size_t known_lines = all.lines.size();
    const std::size_t known_omissions = all.omissions.size();
    std::vector<Candidate> candidates;
    const auto finish = [&] {
      if (candidates.empty()) return;
      RoutedLine& best = std::ranges::min_element(candidates, {}, &Candidate::seconds)->part;
      if (best.calls.size() > 1) all.lines.push_back(extended(std::move(best), spec));
      candidates.clear();
    };
    for (std::uint32_t stop = 0; stop < spec.stops.size(); ++stop) {
      if (!spec.stops[stop]) finish();
      auto next = spec.stops[stop] ? candidates_at(stop, spec) : std::vector<Candidate>();
      if (next.empty()) continue;
      if (!candidates.empty()) {
        const RoadGraphs::BusStop& last = candidates.front().part.calls.back().stop;
        std::vector<Candidate> reached = connect_candidates(next, candidates, last.point, spec);
        if (reached.empty()) {
          all.omissions.push_back({spec.name, fmt::format("no bus can get from \"{}\" to \"{}\"",
                                                          last.name, spec.stops[stop]->name)});
          finish();
        } else {
          next = std::move(reached);
        }
      }
      candidates = std::move(next);
    }
    finish();
    if (all.lines.size() == known_lines && all.omissions.size() == known_omissions)
      all.omissions.push_back(
          {spec.name, "no two of its stops in a row are beside roads that buses may use"});
    return std::span(all.lines).subspan(known_lines);
  }

 private:
  /// The best route so far that ends on one link.
  struct Candidate {
    float seconds = 0;
    RoutedLine part;
  };

  static bool prefers(const LineSpec& spec, LinkId link) {
    return spec.links.empty() || std::ranges::binary_search(spec.links, link);
  }

  std::vector<Candidate> candidates_at(std::uint32_t stop, const LineSpec& spec) const {
    constexpr float max_stop_distance = 30;
    constexpr float seconds_per_metre = 4;
    constexpr float wrong_side_cost = 60;
    constexpr std::size_t max_candidates = 8;
    const Vec2 point = spec.stops[stop]->point;
    std::vector<Candidate> candidates;
    for (const std::uint32_t index : index_.overlapping(Box::around(point, max_stop_distance))) {
      const LinkId link{index};
      const Segment line = roads_.line_of(link);
      if (!has_mode(roads_.links[link].travel_modes, TravelMode::bus) ||
          line.distance_to(point) > max_stop_distance)
        continue;
      const bool is_wrong_side = cross(line.direction(), point - line.from) * kerb_side_ < -1;
      candidates.push_back({line.distance_to(point) * seconds_per_metre +
                                (is_wrong_side ? wrong_side_cost : 0) +
                                (prefers(spec, link) ? 0 : wrong_side_cost) +
                                (roads_.links[link].level != ground_level ? 10.0F : 0.0F),
                            {spec.name, {link}, {{*spec.stops[stop], 0, {spec.pattern, stop}}}}});
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::seconds);
    candidates.resize(std::min(candidates.size(), max_candidates));
    return candidates;
  }

  std::vector<Candidate> connect_candidates(std::span<const Candidate> ends,
                                            std::span<const Candidate> starts, Vec2 from,
                                            const LineSpec& spec) {
    RoutedLine::Call call = ends.front().part.calls.front();
    const float least = std::ranges::min_element(starts, {}, &Candidate::seconds)->seconds;
    city::RoadSearch::Query query{.travel_mode = TravelMode::bus,
                                  .max_seconds = 400 + distance(from, call.stop.point)};
    for (const Candidate& start : starts) {
      query.starts.emplace_back(start.part.links.back(), start.seconds - least);
    }
    query.link_seconds = [&](LinkId link, float seconds) {
      if (!spec.links.empty() && prefers(spec, link)) return seconds;
      const RoadGraphs::RoadClass road_class = roads_.links[link].road_class;
      return seconds * (road_class <= RoadGraphs::RoadClass::street ? 1.5F : 1.0F) *
             (spec.links.empty() ? 1.0F : 3.0F);
    };
    search_.run(tree_, query);
    std::vector<Candidate> reached;
    for (const Candidate& end : ends) {
      const LinkId link = end.part.links.front();
      if (tree_.seconds_to(link) == infinity) continue;
      const std::vector<LinkId> path = tree_.path_to(link);
      const auto last_link = [](const Candidate& start) { return start.part.links.back(); };
      RoutedLine part = std::ranges::find(starts, path.front(), last_link)->part;
      const Segment line = roads_.line_of(link);
      const bool lies_behind =
          line.fraction_nearest_to(call.stop.point) <= line.fraction_nearest_to(from);
      if (path.size() == 1 && lies_behind) continue;
      part.links.insert(part.links.end(), path.begin() + 1, path.end());
      call.link = static_cast<std::uint32_t>(part.links.size() - 1);
      part.calls.push_back(call);
      reached.push_back({tree_.seconds_to(link) + end.seconds, std::move(part)});
    }
    return reached;
  }

  /// The links that continue straightest from `link`, or lead up to it unless `goes_on`.
  std::vector<LinkId> straightest_links(LinkId link, bool goes_on, const LineSpec& spec) const {
    const float wanted = spec.links.empty() ? 80 : 300;
    std::vector<LinkId> run;
    for (float metres = 0; metres < wanted; metres += roads_.line_of(link).length()) {
      std::pair best{0.0F, LinkId()};
      const Vec2 direction = roads_.line_of(link).direction();
      for (const LinkId other : goes_on ? search_.links_from(roads_.links[link].to)
                                        : search_.links_into(roads_.links[link].from)) {
        if (has_mode(roads_.links[other].travel_modes, TravelMode::bus) && prefers(spec, other) &&
            search_.may_turn(TravelMode::bus, goes_on ? link : other, goes_on ? other : link))
          best = std::min(best, {-1 - dot(direction, roads_.line_of(other).direction()), other});
      }
      if (!best.second || std::ranges::count(run, best.second) > 0) break;
      run.push_back(link = best.second);
    }
    return run;
  }

  /// Extends both ends, so that buses do not appear or vanish at a stop.
  RoutedLine extended(RoutedLine part, const LineSpec& spec) const {
    const std::vector<LinkId> before = straightest_links(part.links.front(), false, spec);
    const std::vector<LinkId> after = straightest_links(part.links.back(), true, spec);
    part.links.insert(part.links.begin(), before.rbegin(), before.rend());
    part.links.insert(part.links.end(), after.begin(), after.end());
    for (RoutedLine::Call& call : part.calls) {
      call.link += static_cast<std::uint32_t>(before.size());
    }
    return part;
  }

  const city::City& city_;
  const city::RoadSearch& search_;
  const RoadGraphs& roads_ = city_.roads;
  float kerb_side_ = city_.driving_side == city::DrivingSide::left ? 1 : -1;
  BoxIndex index_ = BoxIndex::of(roads_.links, [this](const RoadGraphs::Link& link) {
    return Segment{roads_.nodes[link.from].point, roads_.nodes[link.to].point}.bounds();
  });
  city::RoadTree tree_;
};

/// A map has no timetable, so its buses run all day and at about two thirds of the limits.
void generate_timetable(RoutedLine& line, Tick interval, std::uint32_t number,
                        const RoadGraphs& roads) {
  constexpr float seconds_per_stop = 12;
  constexpr float travel_time_factor = 1.5F;
  std::vector<std::int32_t>& timing = line.timings.emplace_back(1, 0);
  for (std::size_t call = 1; call < line.calls.size(); ++call) {
    float seconds = seconds_per_stop;
    Vec2 at = line.calls[call - 1].stop.point;
    for (std::uint32_t link = line.calls[call - 1].link; link <= line.calls[call].link; ++link) {
      const Vec2 to = link == line.calls[call].link ? line.calls[call].stop.point
                                                    : roads.line_of(line.links[link]).to;
      seconds += travel_time_factor * distance(std::exchange(at, to), to) /
                 roads.links[line.links[link]].speed;
    }
    timing.push_back(timing.back() + static_cast<std::int32_t>(seconds));
  }
  for (Tick start = Random(0, number, 0, "first bus").below(interval); start < ticks_per_day;
       start += interval) {
    line.departures.push_back({static_cast<std::int32_t>(start / ticks_per_second), 0, UINT64_MAX});
  }
}

RoutedLines route_timetable(const city::Timetable& timetable, const city::City& city,
                            LineRouter& router) {
  if (!city.origin.is_georeferenced)
    throw InputError("--gtfs: needs a map, and this city is nowhere on earth");
  Box extent;
  for (const Position& node : city.roads.nodes) {
    extent.add(Box::around(node.point, 20));
  }
  const city::Projection projection(city.origin.lon_lat);
  // A stop that is outside the map is unset.
  std::vector<std::optional<RoadGraphs::BusStop>> stops;
  for (const auto& [name, lon_lat] : timetable.stops) {
    const bool is_near = std::abs(lon_lat.lat - city.origin.lon_lat.lat) < 1;
    const Vec2 point = is_near ? projection.to_local(lon_lat) : Vec2{infinity, infinity};
    stops.emplace_back();
    if (extent.contains(point)) stops.back() = RoadGraphs::BusStop{name, point};
  }
  RoutedLines all;
  for (std::uint32_t index = 0; index < timetable.patterns.size(); ++index) {
    const city::Timetable::Pattern& pattern = timetable.patterns[index];
    LineSpec spec{pattern.name, index};
    std::ranges::transform(pattern.calls, std::back_inserter(spec.stops),
                           [&](std::uint32_t stop) { return stops.at(stop); });
    // A feed may cover a whole country, so a line outside the map is not reported as omitted.
    if (std::ranges::count_if(spec.stops, [](const auto& stop) { return stop.has_value(); }) < 2)
      continue;
    for (RoutedLine& line : router.route(spec, all)) {
      line.departures = pattern.departures;
      for (const std::vector<std::int32_t>& whole : pattern.timings) {
        std::ranges::transform(line.calls, std::back_inserter(line.timings.emplace_back()),
                               [&](const auto& call) { return whole.at(call.name.stop); });
      }
    }
  }
  if (all.lines.empty() && all.omissions.empty())
    throw InputError("--gtfs: none of the feed's buses has two stops on this map");
  return all;
}

}  // namespace

RoutedLines route_lines(const city::City& city, const city::RoadSearch& search,
                        const std::optional<city::Timetable>& timetable) {
  if (!timetable && city.roads.bus_routes.empty()) return {};
  LineRouter router(city, search);
  if (timetable) return route_timetable(*timetable, city, router);
  RoutedLines all;
  for (std::uint32_t index = 0; index < city.roads.bus_routes.size(); ++index) {
    const RoadGraphs::BusRoute& route = city.roads.bus_routes[index];
    const LineSpec spec{route.name, index, {route.stops.begin(), route.stops.end()}, route.links};
    for (RoutedLine& line : router.route(spec, all)) {
      generate_timetable(line, route.interval, index, city.roads);
    }
  }
  return all;
}

}  // namespace throng::traffic
