#include "city/import/osm/road_network/road_graphs.h"

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"
#include "city/import/osm/map/tags.h"
#include "city/import/osm/road_network/road_relations.h"

namespace throng::city {
namespace {

constexpr float kilometres_an_hour = 1 / 3.6F;

/// The tag keys that control access for a travel mode, the most specific first.
std::vector<std::string_view> access_keys(TravelMode travel_mode) {
  if (travel_mode == TravelMode::bicycle) return {"bicycle", "vehicle", "access"};
  if (travel_mode == TravelMode::bus) return {"bus", "psv", "motor_vehicle", "vehicle", "access"};
  return {"motorcar", "motor_vehicle", "vehicle", "access"};
}

bool may_pass(TravelMode travel_mode, const Tags& tags) {
  const bool is_street =
      is_main_road(tags) ||
      tags.is("highway", {"residential", "unclassified", "road", "living_street", "service"});
  bool is_allowed_by_default =
      is_street && (travel_mode == TravelMode::bus || !tags.is("highway", {"busway"}));
  if (travel_mode == TravelMode::bicycle) {
    is_allowed_by_default =
        (is_street && !is_motorway(tags)) || tags.is("highway", {"cycleway", "path", "track"});
  }
  const std::vector<std::string_view> keys = access_keys(travel_mode);
  for (const std::string_view key : keys) {
    if (tags.is(key, {"no", "private", "dismount", "use_sidepath"})) return false;
    // `access=yes` on a footway does not open it to cars.
    if (tags.has(key)) return is_allowed_by_default || key != keys.back();
  }
  return is_allowed_by_default;
}

/// Whether the travel mode may follow the way forwards, and whether it may do so backwards.
std::array<bool, 2> directions_of(TravelMode travel_mode, const Tags& tags) {
  const bool is_exempt =
      (travel_mode == TravelMode::bicycle &&
       (tags.is("oneway:bicycle", {"no"}) || tags["cycleway"].starts_with("opposite"))) ||
      (travel_mode == TravelMode::bus &&
       (tags.is("oneway:bus", {"no"}) || tags.is("oneway:psv", {"no"})));
  if (is_exempt || tags.is("oneway", {"no"})) return {true, true};
  if (tags.is("oneway", {"-1", "reverse"})) return {false, true};
  return {true, !tags.has("oneway") && !tags.is("junction", {"roundabout", "circular"}) &&
                    !tags.is("highway", {"motorway"})};
}

float speed_of(const Tags& tags) {
  constexpr float mile = 1.609F;
  const float default_limit = is_motorway(tags)    ? 100.0F
                              : is_main_road(tags) ? 50.0F
                              : tags.is("highway", {"residential", "unclassified", "cycleway"})
                                  ? 30.0F
                                  : 15.0F;
  const float limit = number_in(tags["maxspeed"]).value_or(default_limit) *
                      (tags["maxspeed"].ends_with("mph") ? mile : 1);
  return std::clamp(limit, 5.0F, 130.0F) * kilometres_an_hour;
}

RoadGraphs::RoadClass road_class_of(const Tags& tags) {
  using Rank = RoadGraphs::RoadClass;
  if (!is_main_road(tags) &&
      !tags.is("highway", {"residential", "unclassified", "road", "living_street"}))
    return tags.is("highway", {"cycleway"}) || tags.is("bicycle", {"designated"}) ? Rank::cycleway
                                                                                  : Rank::access;
  if (tags.is("junction", {"roundabout"})) return Rank::roundabout;
  // A slip road gives way to the road that it joins.
  if (tags.is("highway", {"motorway", "trunk"})) return Rank::motorway;
  if (tags.is("highway", {"primary", "motorway_link", "trunk_link"})) return Rank::primary;
  if (tags.is("highway", {"secondary", "primary_link"})) return Rank::secondary;
  return is_main_road(tags) ? Rank::tertiary : Rank::street;
}

std::vector<std::uint8_t> arrows_in(std::string_view lanes) {
  std::vector<std::uint8_t> arrows;
  for (const std::string_view lane : split(lanes, '|')) {
    std::uint8_t& painted = arrows.emplace_back();
    for (const std::string_view word : split(lane, ';')) {
      const bool turns = !word.starts_with("merge");
      if (turns && word.ends_with("left")) painted |= arrow::left;
      if (turns && word.ends_with("right")) painted |= arrow::right;
      if (word == "through" || word.starts_with("slight")) painted |= arrow::ahead;
    }
    if (painted == 0) painted = arrow::ahead;
  }
  return lanes.empty() ? std::vector<std::uint8_t>() : arrows;
}

/// Returns the attributes shared by a way's forward links, and those shared by its backward links.
std::array<RoadGraphs::Link, 2> links_for(const Tags& tags) {
  std::array<RoadGraphs::Link, 2> links;
  for (const TravelMode travel_mode : {TravelMode::bicycle, TravelMode::car, TravelMode::bus}) {
    for (std::size_t way = 0; way < 2 && may_pass(travel_mode, tags); ++way) {
      if (directions_of(travel_mode, tags).at(way))
        links.at(way).travel_modes |= mask_of(travel_mode);
    }
  }
  const TravelModes cyclists = mask_of(TravelMode::bicycle);
  const bool is_driven = (links[0].travel_modes | links[1].travel_modes) != cyclists;
  const auto has_lanes = [&](std::size_t way) {
    return links.at(way).travel_modes != 0 &&
           (links.at(way).travel_modes != cyclists || !is_driven);
  };
  const bool is_two_way = has_lanes(0) && has_lanes(1);
  const float all = number_in(tags["lanes"]).value_or(1);
  for (std::size_t way = 0; way < 2; ++way) {
    const std::string suffix = way == 0 ? ":forward" : ":backward";
    const auto oncoming = number_in(tags[way == 0 ? "lanes:backward" : "lanes:forward"]);
    const float lanes = number_in(tags["lanes" + suffix])
                            .value_or(!is_two_way ? all
                                      : oncoming  ? all - *oncoming
                                                  : all / 2);
    RoadGraphs::Link& link = links.at(way);
    link.lanes = has_lanes(way) ? static_cast<std::uint8_t>(std::clamp(lanes, 1.0F, 8.0F)) : 0;
    links.at(1 - way).oncoming_lanes = link.lanes;
    link.arrows = arrows_in(tags["turn:lanes" + (is_two_way ? suffix : "")]);
    link.speed = speed_of(tags);
    link.level = level_of(tags);
    link.road_class = road_class_of(tags);
    link.half_width = profile_of(tags).use == WayUse::none ? 2 : profile_of(tags).half_width;
  }
  return links;
}

/// Whether a stop or give-way sign at that node applies to traffic in that direction. A sign
/// without a `direction` tag applies to traffic heading for the nearer end of the line.
bool must_give_way(const Map& map, const MapLine& line, std::size_t index, bool goes_forwards) {
  const auto node = std::ranges::lower_bound(map.points, line.nodes[index], {}, &MapPoint::id);
  if (node == map.points.end() || node->id != line.nodes[index] ||
      !node->tags.is("highway", {"give_way", "stop"}))
    return false;
  if (node->tags.is("direction", {"forward", "backward"}))
    return node->tags.is("direction", {"forward"}) == goes_forwards;
  return (distance(node->position, line.points.back()) <
          distance(node->position, line.points.front())) == goes_forwards;
}

}  // namespace

void draft_road_graphs(const Map& map, const RoadWidths& widths, CityDraft& draft) {
  RoadGraphs& roads = draft.city.roads;
  std::map<OsmId, std::uint32_t> nodes;
  std::map<std::string_view, std::uint32_t> names;
  WayLinks ways;
  const auto node_of = [&](const MapLine& line, std::size_t index) {
    const auto [entry, is_new] = nodes.try_emplace(line.nodes[index], roads.nodes.size());
    if (is_new) roads.nodes.push_back({line.points[index], level_of(line.tags)});
    // The end of a bridge is on the ground.
    if (level_of(line.tags) == ground_level) roads.nodes[entry->second].level = ground_level;
    return entry->second;
  };
  const auto add_link = [&](const MapLine& line, RoadGraphs::Link link, std::size_t from,
                            std::size_t to) {
    if (link.travel_modes == 0) return;
    const auto [name, is_new] = names.try_emplace(line.tags["name"], roads.street_names.size());
    if (is_new) roads.street_names.emplace_back(name->first);
    link.street = name->second;
    link.from = node_of(line, from);
    link.to = node_of(line, to);
    link.gives_way = must_give_way(map, line, to, from < to);
    const auto width =
        widths.find({line.nodes[std::min(from, to)], line.nodes[std::max(from, to)]});
    if (width != widths.end()) link.half_width = width->second;
    ways[line.id].push_back(roads.links.add(std::move(link)));
  };
  for (const MapLine& line : map.lines) {
    if (!line.tags.has("highway") || line.tags.is("highway", {"construction", "proposed", "steps"}))
      continue;
    const auto [forwards, backwards] = links_for(line.tags);
    for (std::size_t i = 1; i < line.nodes.size(); ++i) {
      add_link(line, forwards, i - 1, i);
      add_link(line, backwards, i, i - 1);
    }
  }
  draft_turn_bans(map, ways, nodes, draft);
  draft_bus_routes(map, ways, draft);
}

}  // namespace throng::city
