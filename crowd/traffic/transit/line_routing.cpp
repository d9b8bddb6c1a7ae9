#include "crowd/traffic/transit/line_routing.h"

#include "base/error.h"
#include "crowd/traffic/transit/line_router.h"
#include "crowd/traffic/transit/map_timetable.h"

namespace throng::traffic {
namespace {

/// Places a timetable's patterns on a map.
class PatternProjection {
 public:
  PatternProjection(const city::Timetable& timetable, const city::City& city)
      : origin_(city.origin.lon_lat) {
    Box extent;
    for (const Position& node : city.roads.nodes) {
      extent.add(Box::around(node.point, city::Timetable::max_stop_distance));
    }
    for (const auto& [name, lon_lat] : timetable.stops) {
      const std::optional<Vec2> point = point_at(lon_lat);
      stops_.emplace_back();
      if (point && extent.contains(*point)) stops_.back() = city::RoadGraphs::BusStop{name, *point};
    }
  }

  LineSpec spec_of(const city::Timetable::Pattern& pattern, std::uint32_t number) const {
    LineSpec spec{pattern.name, number};
    for (const std::uint32_t stop : pattern.calls) {
      spec.stops.push_back(stops_.at(stop));
    }
    for (const std::vector<city::LonLat>& shape : pattern.shapes) {
      Line& line = spec.shapes.emplace_back();
      for (const city::LonLat place : shape) {
        if (const std::optional<Vec2> point = point_at(place)) line.push_back(*point);
      }
    }
    return spec;
  }

 private:
  std::optional<Vec2> point_at(city::LonLat place) const {
    if (std::abs(place.lat - origin_.lat) > 1) return std::nullopt;
    const Vec2 point = projection_.to_local(place);
    return is_in_range(point / 2) ? std::optional(point) : std::nullopt;
  }

  city::LonLat origin_;
  city::Projection projection_{origin_};
  std::vector<std::optional<city::RoadGraphs::BusStop>> stops_;
};

void copy_times(const city::Timetable::Pattern& pattern, RoutedLine& line) {
  line.departures = pattern.departures;
  line.timings.resize(pattern.timings.size());
  for (RoutedLine::Call& call : line.calls) {
    call.rules = pattern.rules_at(call.name.stop);
    for (std::size_t timing = 0; timing < line.timings.size(); ++timing) {
      const std::int32_t departure = pattern.timings[timing][call.name.stop];
      line.timings[timing].push_back(
          {departure - pattern.dwell_at(timing, call.name.stop), departure});
    }
  }
}

RoutedLines route_timetable(const city::Timetable& timetable, const city::City& city,
                            LineRouter& router) {
  if (!city.origin.is_georeferenced)
    throw InputError("--gtfs: needs a map, and this city is nowhere on earth");
  const PatternProjection projection(timetable, city);
  RoutedLines all{.omissions = timetable.omissions};
  for (std::uint32_t index = 0; index < timetable.patterns.size(); ++index) {
    const LineSpec spec = projection.spec_of(timetable.patterns[index], index);
    // A line outside the map is not reported as omitted.
    if (std::ranges::count_if(spec.stops, [](const auto& stop) { return stop.has_value(); }) < 2)
      continue;
    for (RoutedLine& line : router.route(spec, all)) {
      copy_times(timetable.patterns[index], line);
    }
  }
  if (all.lines.empty() && all.omissions.empty())
    throw InputError("--gtfs: none of the feed's buses has two stops on this map");
  return all;
}

}  // namespace

RoutedLines route_lines(const city::City& city, const city::RoadSearch& search,
                        const std::optional<city::Timetable>& timetable,
                        const city::Calendar& calendar) {
  if (!timetable && city.roads.bus_routes.empty()) return {};
  LineRouter router(city, search);
  if (timetable) return route_timetable(*timetable, city, router);
  RoutedLines all;
  for (std::uint32_t index = 0; index < city.roads.bus_routes.size(); ++index) {
    const city::RoadGraphs::BusRoute& route = city.roads.bus_routes[index];
    const LineSpec spec{route.name, index, {route.stops.begin(), route.stops.end()}, route.links};
    for (RoutedLine& line : router.route(spec, all)) {
      generate_timetable(line, route, index, calendar);
    }
  }
  return all;
}

}  // namespace throng::traffic
