#include "city/osm/road_graphs.h"

#include "city/osm/measures.h"
#include "city/osm/tags.h"

namespace throng::city {
namespace {

constexpr float kilometres_an_hour = 1 / 3.6F;

/// The keys that can say whether a traveller may pass, the most particular first.
std::vector<std::string_view> access_keys(Traveller traveller) {
  if (traveller == Traveller::bicycle) return {"bicycle", "vehicle", "access"};
  if (traveller == Traveller::bus) return {"bus", "psv", "motor_vehicle", "vehicle", "access"};
  return {"motorcar", "motor_vehicle", "vehicle", "access"};
}

bool may_pass(Traveller traveller, const Tags& tags) {
  const bool is_street =
      is_main_road(tags) ||
      tags.is("highway", {"residential", "unclassified", "road", "living_street", "service"});
  bool is_usual = is_street && (traveller == Traveller::bus || !tags.is("highway", {"busway"}));
  if (traveller == Traveller::bicycle) {
    is_usual =
        (is_street && !is_motorway(tags)) || tags.is("highway", {"cycleway", "path", "track"});
  }
  const std::vector<std::string_view> keys = access_keys(traveller);
  for (const std::string_view key : keys) {
    if (tags.is(key, {"no", "private", "dismount", "use_sidepath"})) return false;
    // `access=yes` on a footway does not open it to cars.
    if (tags.has(key)) return is_usual || key != keys.back();
  }
  return is_usual;
}

/// Whether it may go forwards, and backwards.
std::array<bool, 2> directions_of(Traveller traveller, const Tags& tags) {
  const bool is_exempt =
      (traveller == Traveller::bicycle &&
       (tags.is("oneway:bicycle", {"no"}) || tags["cycleway"].starts_with("opposite"))) ||
      (traveller == Traveller::bus &&
       (tags.is("oneway:bus", {"no"}) || tags.is("oneway:psv", {"no"})));
  if (is_exempt || tags.is("oneway", {"no"})) return {true, true};
  if (tags.is("oneway", {"-1", "reverse"})) return {false, true};
  return {true, !tags.has("oneway") && !tags.is("junction", {"roundabout", "circular"}) &&
                    !tags.is("highway", {"motorway"})};
}

float speed_of(Traveller traveller, const Tags& tags) {
  constexpr float mile = 1.609F;
  const float usual = is_motorway(tags)                                     ? 100.0F
                      : is_main_road(tags)                                  ? 50.0F
                      : tags.is("highway", {"residential", "unclassified"}) ? 30.0F
                                                                            : 15.0F;
  const float limit =
      number_in(tags["maxspeed"]).value_or(usual) * (tags["maxspeed"].ends_with("mph") ? mile : 1);
  return std::clamp(limit, 5.0F, traveller == Traveller::bicycle ? 16.0F : 130.0F) *
         kilometres_an_hour;
}

}  // namespace

RoadGraphs road_graphs_of(const Map& map) {
  RoadGraphs roads;
  std::map<OsmId, std::uint32_t> nodes;
  std::map<std::string_view, std::uint32_t> names;
  const auto node_of = [&](const MapLine& line, std::size_t index) {
    const auto [entry, is_new] = nodes.try_emplace(line.nodes[index], roads.nodes.size());
    if (is_new) roads.nodes.push_back({line.points[index], level_of(line.tags)});
    // The end of a bridge is on the ground.
    if (level_of(line.tags) == ground_level) roads.nodes[entry->second].level = ground_level;
    return entry->second;
  };
  for (const MapLine& line : map.lines) {
    for (const Traveller traveller : {Traveller::bicycle, Traveller::car, Traveller::bus}) {
      if (!line.tags.has("highway") ||
          line.tags.is("highway", {"construction", "proposed", "steps"}) ||
          !may_pass(traveller, line.tags))
        continue;
      const auto [name, is_new] = names.try_emplace(line.tags["name"], roads.street_names.size());
      if (is_new) roads.street_names.emplace_back(name->first);
      const auto [forwards, backwards] = directions_of(traveller, line.tags);
      const float lanes =
          number_in(line.tags["lanes"]).value_or(1) / (forwards && backwards ? 2 : 1);
      for (std::size_t i = 1; i < line.nodes.size(); ++i) {
        RoadGraphs::Link link{node_of(line, i - 1),
                              node_of(line, i),
                              speed_of(traveller, line.tags),
                              name->second,
                              static_cast<std::uint8_t>(std::clamp(lanes, 1.0F, 12.0F)),
                              level_of(line.tags)};
        if (forwards) roads.links[traveller].push_back(link);
        std::swap(link.from, link.to);
        if (backwards) roads.links[traveller].push_back(link);
      }
    }
  }
  return roads;
}

}  // namespace throng::city
