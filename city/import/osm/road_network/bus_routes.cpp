#include "city/import/osm/road_network/bus_routes.h"

#include <fmt/core.h>

#include "base/text.h"
#include "city/import/osm/map/conditional.h"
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
  constexpr auto words = std::to_array<std::string_view>(
      {"night bus",  "nightbus",    "night line", "nightline",    "night network", "nachtbus",
       "nachtlinie", "nachtnetz",   "nachtnet",   "nachtexpress", "noctilien",     "noctambus",
       "nitbus",     "bus de nuit", "nocturn",    "notturn",      "nattbus",       "natbus",
       "nocna",      "nocny",       "nocni",      "ночн"});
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
    const std::string text = fold(tags[key]);
    if (std::ranges::any_of(words, [&](auto word) { return text.find(word) != std::string::npos; }))
      return key;
  }
  return {};
}

class RouteTags {
 public:
  RouteTags(const MapRelation& relation, ImportReport& report)
      : relation_(relation), tags_(relation.tags), report_(report) {}

  OpeningHours hours() const {
    constexpr std::string_view night = "23:00-05:00";
    if (relation_.tags.has("opening_hours")) {
      const ParsedHours parsed = parse_opening_hours(relation_.tags["opening_hours"]);
      if (!parsed.hours) note(Treatment::ignored, "opening_hours", "it is not understood");
      if (!parsed.guess.empty()) note(Treatment::guessed, "opening_hours", parsed.guess);
      if (parsed.hours) return *parsed.hours;
    }
    std::string_view by_night = tags_.word(".night");
    if (const std::string_view key = key_that_suggests_night(relation_.tags);
        by_night.empty() && !key.empty()) {
      note(Treatment::guessed, key, fmt::format("the line is taken to run only {}", night));
      by_night = "yes";
    }
    if (by_night.empty()) return {};
    const OpeningHours at_night = parse_opening_hours(night).hours.value();
    return by_night == "yes" ? at_night : ~at_night;
  }

  Tick interval() const {
    Tick ticks = 20 * 60 * ticks_per_second;
    tags_.read("interval", [&](std::string_view value) {
      const std::optional<Tick> given = interval_in(value);
      if (!given) note(Treatment::ignored, "interval", why_no_interval);
      ticks = given.value_or(ticks);
      return given.has_value();
    });
    return ticks;
  }

  std::vector<RoadGraphs::TimedInterval> timed_intervals() const {
    constexpr std::string_view key = "interval:conditional";
    std::vector<RoadGraphs::TimedInterval> all;
    const std::vector<ConditionalValue> values =
        conditional_values_in(relation_.tags[key], TagTable::stock().traits(Traveller::bus));
    if (values.empty() && relation_.tags.has(key))
      note(Treatment::ignored, key, "it has no condition");
    for (const ConditionalValue& timed : values) {
      if (!timed.guess.empty()) note(Treatment::guessed, key, timed.guess);
      if (const std::optional<Tick> ticks = interval_in(timed.value)) {
        all.push_back({*ticks, timed.hours});
      } else {
        note(Treatment::ignored, key, why_no_interval);
      }
    }
    return all;
  }

 private:
  using Treatment = TagFinding::Treatment;

  static constexpr std::string_view why_no_interval = "it is not a time from 1 min to 24 h";

  void note(Treatment treatment, std::string_view key, std::string_view why) const {
    report_.add({treatment, std::string(key), std::string(relation_.tags[key]), std::string(why)},
                MapObject::relation(relation_.id));
  }

  const MapRelation& relation_;
  TagReader tags_;
  ImportReport& report_;
};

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
  const RouteTags service(relation, report);
  return RoadGraphs::BusRoute{.name = tags.has("name")  ? std::string(tags["name"])
                                      : tags.has("ref") ? std::string(tags["ref"])
                                                        : fmt::format("relation {}", relation.id),
                              .stops = std::move(stops),
                              .interval = service.interval(),
                              .hours = service.hours(),
                              .timed_intervals = service.timed_intervals()};
}

}  // namespace throng::city
