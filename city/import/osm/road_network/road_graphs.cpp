#include "city/import/osm/road_network/road_graphs.h"

#include <set>

#include "city/import/osm/map/tags.h"
#include "city/import/osm/road_network/bus_routes.h"
#include "city/import/osm/road_network/link_tags.h"
#include "city/model/routes/road_search.h"

namespace throng::city {
namespace {

/// Even a bicycle needs this much room to steer.
constexpr float min_link_half_width = 0.5F;

using Member = MapRelation::Member;
/// The links that were made from each OpenStreetMap way.
using WayLinks = std::map<OsmId, std::vector<LinkId>>;

/// Applies the tags of the node at which a link ends. A stop or give-way sign without a `direction`
/// is for traffic heading for the nearer end of the line.
void obey_end_node(const MapPoint& node, const MapLine& line, bool goes_forwards,
                   RoadGraphs::Link& link) {
  const TagReader tags(node.tags);
  const NodeProfile profile = node_profile_of(tags);
  const bool is_near_end =
      distance(node.position, line.points.back()) < distance(node.position, line.points.front());
  link.gives_way = profile.gives_way && (profile.faces ? profile.faces->at(goes_forwards ? 0 : 1)
                                                       : is_near_end == goes_forwards);
  if (profile.bars == NodeProfile::Bars::all_ways)
    add_one_way_barrier(tags, goes_forwards ? WayDirection::forward : WayDirection::backward, link);
}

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

  const std::vector<std::vector<LinkId>>& paths() const { return paths_; }

  /// The sequences that start along one of the paths and leave it.
  std::vector<std::vector<LinkId>> departures() const {
    std::set<std::vector<LinkId>> starts;
    for (const std::vector<LinkId>& way : paths_) {
      for (auto end = way.begin() + 1; end != way.end(); ++end) {
        starts.emplace(way.begin(), end + 1);
      }
    }
    std::set<std::vector<LinkId>> leaving;
    for (const std::vector<LinkId>& start : starts) {
      for (const LinkId other : search_.links_from(search_.roads().links[start.back()].from)) {
        std::vector<LinkId> way = start;
        way.back() = other;
        if (!starts.contains(way)) leaving.insert(std::move(way));
      }
    }
    return {leaving.begin(), leaving.end()};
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

/// `nodes` maps OpenStreetMap node ids to road graph nodes.
void draft_turn_bans(const Map& map, const WayLinks& ways,
                     const std::map<OsmId, std::uint32_t>& nodes, CityDraft& draft) {
  RoadGraphs& roads = draft.city.roads;
  const RoadSearch search(roads);
  for (const MapRelation& relation : map.relations) {
    if (!is_turn_restriction(relation.tags)) continue;
    const Restriction restriction(relation, ways, nodes, search);
    if (!restriction.is_resolved()) {
      ++draft.report.left_out["turn restrictions whose roads are missing or do not meet"];
      draft.report.add({TagFinding::Treatment::dropped, "type", std::string(relation.tags["type"]),
                        "its roads are missing, closed or do not meet"},
                       MapObject::relation(relation.id));
      continue;
    }
    const auto ban = [&](const std::vector<std::vector<LinkId>>& sequences, TravelMode travel_mode,
                         const OpeningHours& hours) {
      std::vector<RoadGraphs::AccessRule> rules;
      if (!hours.is_always())
        rules.push_back({mask_of(travel_mode), RoadGraphs::Access::yes, ~hours});
      for (const std::vector<LinkId>& links : sequences) {
        roads.turn_bans.push_back({links, mask_of(travel_mode), rules});
      }
    };
    for (const auto& [travel_mode, who] : road_users) {
      const RestrictionHours hours = restriction_for(relation.tags, who);
      if (!hours.no.is_never()) ban(restriction.paths(), travel_mode, hours.no);
      if (!hours.only.is_never()) ban(restriction.departures(), travel_mode, hours.only);
    }
    ++draft.report.found["turn restrictions"];
  }
}

/// `on_roads` holds the nodes that a road passes through, as opposed to a path.
void draft_road_nodes(const Map& map, const std::map<OsmId, std::uint32_t>& nodes,
                      const std::set<OsmId>& on_roads, CityDraft& draft) {
  RoadGraphs& roads = draft.city.roads;
  for (const MapPoint& point : map.points) {
    const auto node = nodes.find(point.id);
    if (node == nodes.end()) continue;
    const TagReader tags(point.tags);
    const NodeProfile profile = node_profile_of(tags);
    if (profile.turning_radius) {
      roads.turning_places.push_back({node->second, *profile.turning_radius});
      ++draft.report.found["turning places"];
    }
    const bool applies = profile.bars == NodeProfile::Bars::all_ways ||
                         (profile.bars == NodeProfile::Bars::paths && !on_roads.contains(point.id));
    RoadGraphs::Barrier barrier = applies ? barrier_for(tags) : RoadGraphs::Barrier();
    if (barrier.travel_modes == 0) continue;
    barrier.node = node->second;
    roads.barriers.push_back(std::move(barrier));
    ++draft.report.found["barriers that stop vehicles"];
  }
}

void draft_bus_routes(const Map& map, const WayLinks& ways, CityDraft& draft) {
  for (const MapRelation& relation : map.relations) {
    if (!is_bus_line(relation.tags)) continue;
    std::optional<RoadGraphs::BusRoute> route = bus_route_of(relation, map, draft.report);
    if (!route) continue;
    route->links =
        links_of(relation, ways, [](const auto& role) { return !role.starts_with("platform"); });
    draft.city.roads.bus_routes.push_back(std::move(*route));
  }
}

}  // namespace

void draft_road_graphs(const Map& map, const RoadWidths& widths, CityDraft& draft) {
  RoadGraphs& roads = draft.city.roads;
  std::map<OsmId, std::uint32_t> nodes;
  std::map<std::string_view, std::uint32_t> names;
  WayLinks ways;
  std::set<OsmId> on_roads;
  const auto node_of = [&](const MapLine& line, std::size_t index) {
    const auto [entry, is_new] = nodes.try_emplace(line.nodes[index], roads.nodes.size());
    if (is_new) roads.nodes.push_back({line.points[index], level_of(line.tags)});
    // The end of a bridge is on the ground.
    if (level_of(line.tags) == ground_level) roads.nodes[entry->second].level = ground_level;
    return entry->second;
  };
  const auto add_link = [&](const MapLine& line, RoadGraphs::Link link, std::size_t from,
                            std::size_t to) {
    const MapPoint* end = link.travel_modes == 0 ? nullptr : map.tagged_node(line.nodes[to]);
    if (end != nullptr) obey_end_node(*end, line, from < to, link);
    if (link.travel_modes == 0) return;
    const auto [name, is_new] = names.try_emplace(line.tags["name"], roads.street_names.size());
    if (is_new) roads.street_names.emplace_back(name->first);
    link.street = name->second;
    link.from = node_of(line, from);
    link.to = node_of(line, to);
    const auto width =
        widths.find({line.nodes[std::min(from, to)], line.nodes[std::max(from, to)]});
    if (width != widths.end()) link.half_width = width->second;
    link.half_width = std::max(link.half_width, min_link_half_width);
    ways[line.id].push_back(roads.links.add(std::move(link)));
  };
  for (const MapLine& line : map.lines) {
    const auto [forwards, backwards] = links_for(line.tags, draft.city.driving_side);
    if (((forwards.travel_modes | backwards.travel_modes) & ~mask_of(TravelMode::bicycle)) != 0)
      on_roads.insert(line.nodes.begin(), line.nodes.end());
    for (std::size_t i = 1; i < line.nodes.size(); ++i) {
      add_link(line, forwards, i - 1, i);
      add_link(line, backwards, i, i - 1);
    }
  }
  draft_road_nodes(map, nodes, on_roads, draft);
  draft_turn_bans(map, ways, nodes, draft);
  draft_bus_routes(map, ways, draft);
}

}  // namespace throng::city
