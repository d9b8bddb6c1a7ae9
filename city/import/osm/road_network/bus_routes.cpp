#include "city/import/osm/road_network/bus_routes.h"

#include <fmt/core.h>

#include "base/text.h"
#include "city/import/osm/map/tag_reader.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

/// A route lists each stop as a platform, as a position on the road, or as both.
std::vector<RoadGraphs::BusStop> stops_of(const MapRelation& route, const Map& map) {
  std::vector<RoadGraphs::BusStop> stops;
  constexpr float same_stop_distance = 25;
  for (const MapRelation::Member& member : route.members) {
    const MapPoint* node = map.tagged_node(member.id);
    if (member.is_way || node == nullptr) continue;
    RoadGraphs::BusStop stop{std::string(node->tags["name"]), node->position,
                             !member.role.ends_with("exit_only"),
                             !member.role.ends_with("entry_only")};
    if (stops.empty() || distance(stops.back().point, stop.point) > same_stop_distance) {
      stops.push_back(std::move(stop));
    } else if (member.role.starts_with("platform")) {
      if (stop.name.empty()) stop.name = stops.back().name;
      stops.back() = std::move(stop);
    }
  }
  return stops;
}

/// Most night lines say so only by a number such as N7 or 23N, or by a word in a name. Returns the
/// key that does, or an empty string.
std::string_view key_that_suggests_night(const Tags& tags) {
  const auto means_night = [](std::string_view word) {
    return !TagTable::stock().meaning("night", word).empty();
  };
  const auto is_number = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const std::string ref = fold(tags["ref"]);
  for (const std::string_view letter : {"n", "н"}) {
    if ((ref.starts_with(letter) && is_number(trim(ref.substr(letter.size())))) ||
        (ref.ends_with(letter) && is_number(ref.substr(0, ref.size() - letter.size()))))
      return "ref";
  }
  for (const std::string_view key : {"network", "name"}) {
    std::string text = fold(tags[key]);
    std::ranges::replace_if(text, [](char sign) { return sign == ':' || sign == '-'; }, ' ');
    std::string previous;
    for (const std::string_view word : split(text, ' ')) {
      if (means_night(word) || means_night(previous + std::string(word))) return key;
      previous = word;
    }
  }
  return {};
}

/// Reads `opening_hours`, and else the tags that mark a night line.
OpeningHours service_hours_of(const TagReader& tags, std::vector<TagFinding>& findings) {
  constexpr std::string_view night = "23:00-05:00";
  OpeningHours hours = tags.opening_hours();
  if (tags.tags().has("opening_hours") && parse_opening_hours(tags.tags()["opening_hours"]).hours)
    return hours;
  std::string_view by_night = tags.word(".night");
  if (const std::string_view key = key_that_suggests_night(tags.tags());
      by_night.empty() && !key.empty()) {
    findings.push_back({TagFinding::Treatment::guessed, std::string(key),
                        std::string(tags.tags()[key]),
                        fmt::format("the line is taken to run only {}", night)});
    by_night = "yes";
  }
  if (by_night.empty()) return hours;
  const OpeningHours at_night = parse_opening_hours(night).hours.value();
  return by_night == "yes" ? at_night : ~at_night;
}

void read_service(const MapRelation& relation, RoadGraphs::BusRoute& route, ImportReport& report) {
  const TagReader tags(relation.tags);
  std::vector<TagFinding> findings;
  route.hours = service_hours_of(tags, findings);
  route.interval = 20 * 60 * ticks_per_second;
  tags.read("interval", Traveller::bus, WayDirection::forward,
            [&](const TagReader::Setting& setting) {
              const std::optional<Tick> interval = interval_in(setting.value);
              if (interval && setting.hours.is_always()) {
                route.interval = *interval;
              } else if (interval) {
                route.timed_intervals.push_back({*interval, setting.hours});
              }
              return interval.has_value();
            });
  // On a route, keys such as `service` and `wheelchair` describe the buses, and not the way.
  std::ranges::copy_if(tags.findings(), std::back_inserter(findings), [](const TagFinding& any) {
    return any.key.starts_with("interval") || any.key.starts_with("opening_hours");
  });
  for (TagFinding& finding : findings) {
    report.add(std::move(finding), MapObject::relation(relation.id));
  }
}

}  // namespace

std::optional<RoadGraphs::BusRoute> bus_route_of(const MapRelation& relation, const Map& map,
                                                 ImportReport& report) {
  std::vector<RoadGraphs::BusStop> stops = stops_of(relation, map);
  if (stops.size() < 2) {
    ++report.left_out["bus routes with fewer than two stops on the map"];
    return std::nullopt;
  }
  ++report.found["bus routes"];
  const Tags& tags = relation.tags;
  RoadGraphs::BusRoute route{tags.has("name")  ? std::string(tags["name"])
                             : tags.has("ref") ? std::string(tags["ref"])
                                               : fmt::format("relation {}", relation.id),
                             std::move(stops)};
  read_service(relation, route, report);
  return route;
}

}  // namespace throng::city
