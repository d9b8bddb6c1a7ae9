#include "city/import/osm/road_network/road_relations.h"

#include <fmt/core.h>

#include "base/text.h"
#include "city/model/routes/road_search.h"

namespace throng::city {
namespace {

using Member = MapRelation::Member;

/// Returns the links of the member ways whose role `is_wanted` accepts, sorted by id.
std::vector<LinkId> links_of(const MapRelation& relation, const WayLinks& ways, auto&& is_wanted) {
  std::vector<LinkId> links;
  for (const Member& member : relation.members) {
    const auto found = ways.find(member.id);
    if (member.is_way && is_wanted(member.role) && found != ways.end())
      links.insert(links.end(), found->second.begin(), found->second.end());
  }
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

/// Returns the restriction for a travel mode, such as `no_left_turn`, or an empty string.
std::string_view restriction_for(TravelMode travel_mode, const Tags& tags) {
  const std::array<std::string_view, 2> names =
      travel_mode == TravelMode::bicycle ? std::array<std::string_view, 2>{"bicycle", "vehicle"}
      : travel_mode == TravelMode::bus
          ? std::array<std::string_view, 2>{"bus", "psv"}
          : std::array<std::string_view, 2>{"motorcar", "motor_vehicle"};
  for (const std::string_view name : names) {
    if (std::ranges::count(split(tags["except"], ';'), name, trim) > 0) return "";
    const std::string_view specific = tags[fmt::format("restriction:{}", name)];
    if (!specific.empty()) return specific;
  }
  return tags["restriction"];
}

/// A turn restriction, resolved to the link sequences from its `from` member to its `to` member.
class Restriction {
 public:
  Restriction(const MapRelation& relation, const WayLinks& ways,
              const std::map<OsmId, std::uint32_t>& nodes, const RoadSearch& search)
      : search_(search),
        via_(links_of(relation, ways, [](const auto& role) { return role == "via"; })),
        to_(links_of(relation, ways, [](const auto& role) { return role == "to"; })) {
    for (const Member& member : relation.members) {
      if (!member.is_way && member.role == "via" && nodes.contains(member.id))
        via_node_ = nodes.at(member.id);
    }
    for (const LinkId from :
         links_of(relation, ways, [](const auto& role) { return role == "from"; })) {
      if (via_node_ ? search.roads().links[from].to == via_node_ : !via_.empty()) follow({from});
    }
  }

  bool is_resolved() const { return !paths_.empty(); }

  std::vector<std::vector<LinkId>> banned_by(std::string_view value) const {
    if (value.starts_with("no_")) return paths_;
    std::vector<std::vector<LinkId>> banned;
    for (const std::vector<LinkId>& way :
         value.starts_with("only_") ? paths_ : decltype(paths_)()) {
      for (const LinkId other : search_.links_from(search_.roads().links[way.back()].from)) {
        if (!std::ranges::binary_search(to_, other)) banned.emplace_back(way).back() = other;
      }
    }
    return banned;
  }

 private:
  void follow(const std::vector<LinkId>& way) {
    constexpr std::size_t max_links = 64;
    const RoadGraphs::Link& last = search_.roads().links[way.back()];
    for (const LinkId next : search_.links_from(last.to)) {
      const bool turns_back = search_.roads().links[next].to == last.from;
      std::vector<LinkId> longer = way;
      longer.push_back(next);
      // If one way is both `from` and `to`, the restriction refers to the U-turn.
      const bool is_meant = turns_back || !std::ranges::binary_search(to_, way.front());
      if (std::ranges::binary_search(to_, next) && is_meant && (via_node_ || way.size() > 1)) {
        paths_.push_back(std::move(longer));
      } else if (!turns_back && way.size() < max_links && ++steps_ < max_links * max_links &&
                 std::ranges::binary_search(via_, next)) {
        follow(longer);
      }
    }
  }

  const RoadSearch& search_;
  std::vector<LinkId> via_;
  std::vector<LinkId> to_;
  std::optional<std::uint32_t> via_node_;
  std::vector<std::vector<LinkId>> paths_;
  std::size_t steps_ = 0;
};

/// In the `interval` tag, a bare `10` is minutes, while `00:10` and `00:10:00` start with hours.
Tick interval_of(const Tags& tags) {
  constexpr double default_minutes = 20;
  const std::vector<std::string_view> parts = split(tags["interval"], ':');
  double minutes = 0;
  double unit = parts.size() > 1 ? 60 : 1;
  for (const std::string_view part : parts) {
    minutes += parse_number(part).value_or(0) * std::exchange(unit, unit / 60);
  }
  return static_cast<Tick>((minutes >= 1 && minutes <= 24 * 60 ? minutes : default_minutes) * 60) *
         ticks_per_second;
}

/// A route lists each stop as a platform, as a position on the road, or as both.
std::vector<RoadGraphs::BusStop> stops_of(const MapRelation& route, const Map& map) {
  std::vector<RoadGraphs::BusStop> stops;
  constexpr float same_stop_distance = 25;
  for (const Member& member : route.members) {
    const auto node = std::ranges::lower_bound(map.points, member.id, {}, &MapPoint::id);
    if (member.is_way || node == map.points.end() || node->id != member.id) continue;
    RoadGraphs::BusStop stop{std::string(node->tags["name"]), node->position};
    if (stops.empty() || distance(stops.back().point, stop.point) > same_stop_distance) {
      stops.push_back(std::move(stop));
    } else if (member.role.starts_with("platform")) {
      stops.back() = {stop.name.empty() ? stops.back().name : stop.name, stop.point};
    }
  }
  return stops;
}

}  // namespace

void draft_turn_bans(const Map& map, const WayLinks& ways,
                     const std::map<OsmId, std::uint32_t>& nodes, CityDraft& draft) {
  RoadGraphs& roads = draft.city.roads;
  const RoadSearch search(roads);
  for (const MapRelation& relation : map.relations) {
    if (!relation.tags["type"].starts_with("restriction")) continue;
    const Restriction restriction(relation, ways, nodes, search);
    if (!restriction.is_resolved()) {
      ++draft.report.left_out["turn restrictions whose roads are missing or do not meet"];
      continue;
    }
    for (const TravelMode travel_mode : {TravelMode::bicycle, TravelMode::car, TravelMode::bus}) {
      for (auto& links : restriction.banned_by(restriction_for(travel_mode, relation.tags))) {
        roads.turn_bans.push_back({std::move(links), mask_of(travel_mode)});
      }
    }
    ++draft.report.found["turn restrictions"];
  }
}

void draft_bus_routes(const Map& map, const WayLinks& ways, CityDraft& draft) {
  for (const MapRelation& relation : map.relations) {
    const Tags& tags = relation.tags;
    if (!tags.is("type", {"route"})) continue;
    RoadGraphs::BusRoute route{
        tags.has("name")  ? std::string(tags["name"])
        : tags.has("ref") ? std::string(tags["ref"])
                          : fmt::format("relation {}", relation.id),
        stops_of(relation, map),
        links_of(relation, ways, [](const auto& role) { return !role.starts_with("platform"); }),
        interval_of(tags)};
    if (route.stops.size() < 2) {
      ++draft.report.left_out["bus routes with fewer than two stops on the map"];
      continue;
    }
    draft.city.roads.bus_routes.push_back(std::move(route));
    ++draft.report.found["bus routes"];
  }
}

}  // namespace throng::city
