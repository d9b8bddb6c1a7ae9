#include "crowd/traffic/transit/line_router.h"

#include <fmt/core.h>

#include <ranges>

namespace throng::traffic {
namespace {

using city::RoadGraphs;

/// A link lies along a shape if it is this near, in metres, and its direction has this cosine.
constexpr float max_shape_distance = 20;
constexpr float min_shape_cosine = 0.7F;

bool prefers(const LineSpec& spec, LinkId link) {
  return spec.links.empty() || std::ranges::binary_search(spec.links, link);
}

bool lies_along(const Segment& line, std::span<const Vec2> shape) {
  for (std::size_t index = 1; index < shape.size(); ++index) {
    const Segment piece{shape[index - 1], shape[index]};
    if (dot(piece.direction(), line.direction()) > min_shape_cosine &&
        piece.distance_to(line.at(0.5F)) < max_shape_distance)
      return true;
  }
  return false;
}

bool lies_along_shape(const Segment& line, const LineSpec& spec) {
  return std::ranges::any_of(spec.shapes, [&](const Line& leg) { return lies_along(line, leg); });
}

/// Whether buses may enter the link only at some hours, or not to pass through.
bool is_restricted(const city::RoadSearch& search, LinkId link) {
  const auto restricts_buses = [](const RoadGraphs::AccessRule& rule) {
    return has_mode(rule.travel_modes, TravelMode::bus) && rule.access != RoadGraphs::Access::yes;
  };
  return std::ranges::any_of(search.roads().links[link].access_rules, restricts_buses) ||
         search.has_timed_turn_onto(link);
}

/// Notes each leg that goes far by other streets than those of its shape.
void report_strays(const RoutedLine& line, const LineSpec& spec, const RoadGraphs& roads,
                   std::vector<Omission>& omissions) {
  constexpr float max_metres = 150;
  for (std::size_t call = 1; call < line.calls.size(); ++call) {
    const RoutedLine::Call& from = line.calls[call - 1];
    const RoutedLine::Call& to = line.calls[call];
    // Some feeds only join their stops by straight lines, to which cutting adds the ends.
    if (spec.shape_after(from.name.stop).size() <= 4) continue;
    float metres = 0;
    for (std::uint32_t index = from.link + 1; index < to.link; ++index) {
      const Segment piece = roads.line_of(line.links[index]);
      if (!lies_along_shape(piece, spec)) metres += piece.length();
    }
    if (metres > max_metres)
      omissions.push_back(
          {spec.name, fmt::format("no bus can follow its shape from \"{}\" to \"{}\"",
                                  from.stop.name, to.stop.name)});
  }
}

float driving_seconds_on(const RoadGraphs& roads, LinkId link) {
  return roads.line_of(link).length() / roads.links[link].speed;
}

}  // namespace

std::span<RoutedLine> LineRouter::route(const LineSpec& spec, RoutedLines& all) {
  constexpr float max_detour_seconds = 400;
  const std::size_t known_lines = all.lines.size();
  const std::size_t known_omissions = all.omissions.size();
  matches_.clear();
  Candidates candidates;
  std::uint32_t last = 0;
  for (std::uint32_t stop = 0; stop < spec.stops.size(); ++stop) {
    if (!spec.stops[stop]) add_best(std::exchange(candidates, {}), spec, all);
    const Candidates ends = spec.stops[stop] ? candidates_at(stop, spec) : Candidates();
    if (ends.empty()) continue;
    const std::uint32_t from = std::exchange(last, stop);
    if (candidates.empty()) {
      candidates = ends;
      continue;
    }
    Candidates on_the_way = candidates;
    for (std::uint32_t passed = from; passed < stop; ++passed) {
      on_the_way = follow_shape(std::move(on_the_way), spec.shape_after(passed), spec);
      if (passed == from) continue;
      all.omissions.push_back({spec.name, fmt::format("no road that buses may use passes \"{}\"",
                                                      spec.stops[passed]->name)});
    }
    const float max_cost =
        max_detour_seconds + distance(spec.stops[from]->point, spec.stops[stop]->point);
    Candidates reached = connect(on_the_way, ends, max_cost, spec);
    // The given way may have led to where the map lets no bus go on.
    if (reached.empty() && spec.has_way()) reached = connect(candidates, ends, max_cost, {});
    if (reached.empty()) {
      all.omissions.push_back(
          {spec.name, fmt::format("no bus can get from \"{}\" to \"{}\"", spec.stops[from]->name,
                                  spec.stops[stop]->name)});
      add_best(candidates, spec, all);
      reached = ends;
    }
    candidates = std::move(reached);
  }
  add_best(candidates, spec, all);
  if (all.lines.size() == known_lines && all.omissions.size() == known_omissions)
    all.omissions.push_back(
        {spec.name, "no two of its stops in a row are beside roads that buses may use"});
  return std::span(all.lines).subspan(known_lines);
}

LineRouter::Candidates LineRouter::candidates_near(Vec2 point, float radius,
                                                   std::optional<std::uint32_t> stop,
                                                   auto&& cost_of) {
  constexpr std::size_t max_candidates = 8;
  Candidates candidates;
  for (const std::uint32_t index : index_.overlapping(Box::around(point, radius))) {
    const LinkId link{index};
    const Segment line = roads_.line_of(link);
    if (!has_mode(roads_.links[link].travel_modes, TravelMode::bus) ||
        line.distance_to(point) > radius)
      continue;
    const float cost = cost_of(link, line);
    if (cost == infinity) continue;
    candidates.push_back({cost, matches_.size()});
    matches_.push_back({link, line.fraction_nearest_to(point), stop, {}, {link}});
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  candidates.resize(std::min(candidates.size(), max_candidates));
  return candidates;
}

LineRouter::Candidates LineRouter::candidates_at(std::uint32_t stop, const LineSpec& spec) {
  constexpr float seconds_per_metre = 4;
  constexpr float wrong_side_cost = 60;
  const float kerb_side = city_.driving_side == city::DrivingSide::left ? 1 : -1;
  const Vec2 point = spec.stops[stop]->point;
  return candidates_near(
      point, city::Timetable::max_stop_distance, stop, [&](LinkId link, const Segment& line) {
        const bool is_wrong_side = cross(line.direction(), point - line.from) * kerb_side < -1;
        return line.distance_to(point) * seconds_per_metre + (is_wrong_side ? wrong_side_cost : 0) +
               (prefers(spec, link) ? 0 : wrong_side_cost) +
               (roads_.links[link].level != ground_level ? 10.0F : 0.0F);
      });
}

LineRouter::Candidates LineRouter::connect(const Candidates& starts, const Candidates& ends,
                                           float max_cost, const LineSpec& spec) {
  // A stop can lie a little behind the one before, as a terminus's two platforms do.
  constexpr float max_step_back = 15;
  city::RoadSearch::Query query{.travel_mode = TravelMode::bus};
  // A line has leave to go through restricted streets on its own way, and avoids all others.
  const float restriction_cost = spec.has_way() ? std::exchange(query.through_seconds, 0) : 0;
  query.link_seconds = [&](LinkId link, float seconds) {
    if (!spec.links.empty() && prefers(spec, link)) return seconds;
    const bool is_avoided =
        is_restricted(search_, link) && !lies_along_shape(roads_.line_of(link), spec);
    const RoadGraphs::RoadClass road_class = roads_.links[link].road_class;
    return seconds * (road_class <= RoadGraphs::RoadClass::street ? 1.5F : 1.0F) *
               (spec.links.empty() ? 1.0F : 3.0F) +
           (is_avoided ? restriction_cost : 0);
  };
  // The search counts whole links, and a candidate's cost counts up to its match.
  const auto cost_of = [&](LinkId link) {
    return query.link_seconds(link, driving_seconds_on(roads_, link));
  };
  const float least = std::ranges::min_element(starts, {}, &Candidate::cost)->cost;
  for (const Candidate& start : starts) {
    const Match& match = matches_[start.match];
    query.starts.emplace_back(match.link, start.cost - least - match.share * cost_of(match.link));
  }
  query.max_seconds = 0;
  for (const Candidate& end : ends) {
    query.max_seconds = std::max(query.max_seconds, max_cost + cost_of(matches_[end.match].link));
  }
  search_.run(tree_, query);

  Candidates reached;
  for (const Candidate& end : ends) {
    Match match = matches_[end.match];
    if (tree_.seconds_to(match.link) == infinity) continue;
    match.path = tree_.path_to(match.link);
    const auto taken = std::ranges::min_element(query.starts, {}, [&](const auto& start) {
      return start.first == match.path.front() ? start.second : infinity;
    });
    match.previous = starts[taken - query.starts.begin()].match;
    match.path.erase(match.path.begin());
    const float step_back = match.path.empty() ? matches_[*match.previous].share - match.share : 0;
    if (step_back * roads_.line_of(match.link).length() > max_step_back) continue;
    reached.push_back(
        {least + tree_.seconds_to(match.link) - (1 - match.share) * cost_of(match.link) + end.cost,
         matches_.size()});
    matches_.push_back(std::move(match));
  }
  return reached;
}

// A route may pass a point by, at a cost, since a shape and a map never agree everywhere.
LineRouter::Candidates LineRouter::follow_shape(Candidates candidates, std::span<const Vec2> shape,
                                                const LineSpec& spec) {
  constexpr float spacing = 40;
  constexpr float miss_cost = 40;
  constexpr float chord = 5;
  // Most points are just ahead, and a search for those need not cover the map.
  constexpr std::array max_costs{30.0F, 300.0F};
  constexpr std::size_t max_candidates = 16;
  const float metres = std::min(length(shape), 2 * max_coordinate);
  const int count = floor_to_int(metres / spacing);
  for (int index = 0; index < count; ++index) {
    const float along = (static_cast<float>(index) + 0.5F) * metres / static_cast<float>(count);
    const Vec2 point = point_along(shape, along);
    const Vec2 heading =
        unit(point_along(shape, along + chord) - point_along(shape, along - chord));
    const Candidates ends =
        candidates_near(point, max_shape_distance, {}, [&](LinkId, const Segment& line) {
          return dot(line.direction(), heading) > min_shape_cosine ? line.distance_to(point)
                                                                   : infinity;
        });
    if (ends.empty()) continue;
    Candidates all;
    for (const float max_cost : max_costs) {
      if (all.empty()) all = connect(candidates, ends, max_cost, spec);
    }
    for (const Candidate& candidate : std::exchange(candidates, {})) {
      all.push_back({candidate.cost + miss_cost, candidate.match});
    }
    std::ranges::stable_sort(all, {}, &Candidate::cost);
    const auto link_of = [&](const Candidate& any) { return matches_[any.match].link; };
    for (const Candidate& candidate : all) {
      if (candidates.size() < max_candidates &&
          std::ranges::count(candidates, link_of(candidate), link_of) == 0)
        candidates.push_back(candidate);
    }
  }
  return candidates;
}

std::vector<LinkId> LineRouter::straightest_links(LinkId link, bool goes_on, const LineSpec& spec,
                                                  std::span<const Vec2> shape) const {
  const float wanted = spec.links.empty() && shape.empty() ? 80 : 300;
  std::vector<LinkId> run;
  for (float metres = 0; metres < wanted; metres += roads_.line_of(link).length()) {
    std::pair best{infinity, LinkId()};
    const Vec2 direction = roads_.line_of(link).direction();
    for (const LinkId other : goes_on ? search_.links_from(roads_.links[link].to)
                                      : search_.links_into(roads_.links[link].from)) {
      const Segment line = roads_.line_of(other);
      if (has_mode(roads_.links[other].travel_modes, TravelMode::bus) && prefers(spec, other) &&
          (shape.empty() || lies_along(line, shape)) && !search_.is_u_turn(link, other) &&
          search_.may_turn(TravelMode::bus, goes_on ? link : other, goes_on ? other : link))
        best = std::min(best, {-dot(direction, line.direction()), other});
    }
    if (!best.second || std::ranges::count(run, best.second) > 0) break;
    run.push_back(link = best.second);
  }
  return run;
}

void LineRouter::add_best(const Candidates& candidates, const LineSpec& spec,
                          RoutedLines& all) const {
  if (candidates.empty()) return;
  std::vector<const Match*> chain{
      &matches_[std::ranges::min_element(candidates, {}, &Candidate::cost)->match]};
  while (const std::optional<std::size_t> previous = chain.back()->previous) {
    chain.push_back(&matches_[*previous]);
  }
  if (chain.size() < 2) return;
  // Both ends are extended, so that buses do not appear or vanish at a stop.
  const Match& first = *chain.back();
  const Match& last = *chain.front();
  RoutedLine& line = all.lines.emplace_back(RoutedLine{
      spec.name,
      straightest_links(first.link, false, spec, spec.shape_after(first.stop.value() - 1))});
  std::ranges::reverse(line.links);
  float seconds = -first.share * driving_seconds_on(roads_, first.link);
  for (const Match* match : chain | std::views::reverse) {
    for (const LinkId link : match->path) {
      line.links.push_back(link);
      seconds += driving_seconds_on(roads_, link);
    }
    if (!match->stop) continue;
    const RoadGraphs::BusStop& sign = spec.stops[*match->stop].value();
    line.calls.push_back(
        {.stop = sign,
         .link = static_cast<std::uint32_t>(line.links.size() - 1),
         .name = {spec.pattern, *match->stop},
         .rules = {sign.picks_up, sign.drops_off},
         .driving_seconds =
             seconds - (1 - match->share) * driving_seconds_on(roads_, match->link)});
  }
  std::ranges::copy(straightest_links(last.link, true, spec, spec.shape_after(last.stop.value())),
                    std::back_inserter(line.links));
  report_strays(line, spec, roads_, all.omissions);
}

}  // namespace throng::traffic
