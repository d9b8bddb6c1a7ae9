#include "city/import/osm/map/tags.h"

#include <fmt/core.h>

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

bool is_motorway(const Tags& tags) {
  return tags.is("highway", {"motorway", "motorway_link"}) || tags.has("motorroad");
}

bool is_main_road(const Tags& tags) {
  return tags.is("highway",
                 {"motorway", "motorway_link", "trunk", "trunk_link", "primary", "primary_link",
                  "secondary", "secondary_link", "tertiary", "tertiary_link", "busway"});
}

bool is_road(const Tags& tags) {
  return is_main_road(tags) || tags.is("highway", {"residential", "unclassified", "road"});
}

float width_of(const Tags& tags, float default_width, float min_width, float max_width) {
  return std::clamp(length_in(tags["width"]).value_or(default_width), min_width, max_width);
}

bool forbids_walking(const Tags& tags) {
  if (tags.is("foot", {"no", "private"})) return true;
  return tags.is("access", {"no", "private"}) && !tags.has("foot");
}

std::array<bool, 2> sidewalks_of(const Tags& tags) {
  const bool is_bare_tunnel = tags.is("tunnel", {"yes"}) && !tags.has("sidewalk") &&
                              !tags.is("foot", {"yes", "designated"});
  const bool is_forbidden = is_motorway(tags) || is_bare_tunnel || forbids_walking(tags);
  if (is_forbidden || tags.is("sidewalk", {"no", "none"}) ||
      tags.is("sidewalk:both", {"no", "none"})) {
    return {false, false};
  }
  return {!tags.is("sidewalk", {"right"}) && !tags.is("sidewalk:left", {"no", "none"}),
          !tags.is("sidewalk", {"left"}) && !tags.is("sidewalk:right", {"no", "none"})};
}

WayProfile road_profile(const Tags& tags) {
  const float lane_width = is_main_road(tags) ? 3.25F : 3.0F;
  const float lanes = number_in(tags["lanes"]).value_or(tags.has("oneway") ? 1.5F : 2.0F);
  WayProfile profile{WayUse::road, width_of(tags, lanes * lane_width, 4, 30) / 2,
                     sidewalks_of(tags)};
  // Where a side street has no sidewalk at all, people walk on it.
  const bool has_none = !profile.has_sidewalk[0] && !profile.has_sidewalk[1];
  if (has_none && !is_main_road(tags) && !forbids_walking(tags)) profile.use = WayUse::shared;
  return profile;
}

/// The tag keys that control access for a travel mode, the most specific first.
std::vector<std::string_view> access_keys(TravelMode travel_mode) {
  if (travel_mode == TravelMode::bicycle) return {"bicycle", "vehicle", "access"};
  if (travel_mode == TravelMode::bus) return {"bus", "psv", "motor_vehicle", "vehicle", "access"};
  return {"motorcar", "motor_vehicle", "vehicle", "access"};
}

bool may_pass(TravelMode travel_mode, const Tags& tags) {
  const bool is_street = is_road(tags) || tags.is("highway", {"living_street", "service"});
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
  constexpr float kilometres_an_hour = 1 / 3.6F;
  constexpr float mile = 1.609F;
  const bool is_side_street = tags.is("highway", {"residential", "unclassified", "cycleway"});
  const int usual = is_motorway(tags) ? 100 : is_main_road(tags) ? 50 : is_side_street ? 30 : 15;
  const float limit =
      number_in(tags["maxspeed"]).value_or(usual) * (tags["maxspeed"].ends_with("mph") ? mile : 1);
  return std::clamp(limit, 5.0F, 130.0F) * kilometres_an_hour;
}

RoadGraphs::RoadClass road_class_of(const Tags& tags) {
  using enum RoadGraphs::RoadClass;
  const bool is_cycled = tags.is("highway", {"cycleway"}) || tags.is("bicycle", {"designated"});
  if (!is_road(tags) && !tags.is("highway", {"living_street"}))
    return is_cycled ? cycleway : access;
  if (tags.is("junction", {"roundabout"})) return roundabout;
  // A slip road gives way to the road that it joins.
  if (tags.is("highway", {"motorway", "trunk"})) return motorway;
  if (tags.is("highway", {"primary", "motorway_link", "trunk_link"})) return primary;
  if (tags.is("highway", {"secondary", "primary_link"})) return secondary;
  return is_main_road(tags) ? tertiary : street;
}

BuildingAppearance::Style style_of(const Tags& tags) {
  using enum BuildingAppearance::Style;
  if (building_kind(tags).empty()) return shed;
  if (tags.is("building", {"house", "detached", "semidetached_house", "terrace", "bungalow"}))
    return house;
  if (tags.is("building", {"office", "commercial"}) || height_of_building(tags) > 45) return office;
  if (tags.is("building", {"stadium", "church", "cathedral", "chapel", "mosque", "temple",
                           "industrial", "warehouse", "hangar", "train_station", "sports_hall"}))
    return hall;
  return block;
}

}  // namespace

bool describes_a_line(const Tags& tags) {
  return barrier_of(tags) || (tags.has("highway") && !tags.has("area")) ||
         linear_feature_of(tags) || tags.is("natural", {"tree_row"});
}

bool describes_an_area(const Tags& tags) {
  if (tags.has("highway")) return is_square(tags) && (tags.has("area") || tags.has("type"));
  return tags.has("building") || tags.has("area") || tags.has("landuse") || is_square(tags) ||
         is_park(tags) || is_water(tags) || is_shelter(tags) || !place_kind(tags).empty() ||
         land_cover_of(tags);
}

Level level_of(const Tags& tags) {
  constexpr float max_layers = 9;
  if (tags.is("tunnel", {"building_passage"})) return ground_level;
  const bool is_below = tags.has("tunnel") || tags.is("location", {"underground"});
  const bool is_indoors = tags.has("indoor") || tags.has("shop");
  const float storey = is_indoors ? number_in(tags["level"]).value_or(0) : 0;
  float layer = number_in(tags["layer"]).value_or(storey);
  if (layer == 0 && !tags.is("layer", {"0"}))
    layer = tags.has("bridge") ? 1.0F : is_below ? -1.0F : 0.0F;
  return static_cast<Level>(std::clamp(layer, -max_layers, max_layers));
}

float height_of_building(const Tags& tags) {
  constexpr float storey = 3.2F;
  const float storeys =
      number_in(tags["building:levels"]).value_or(building_kind(tags).empty() ? 1 : 3);
  return std::clamp(length_in(tags["height"]).value_or(storeys * storey), 2.0F, 900.0F);
}

bool is_solid_building(const Tags& tags) {
  const bool is_raised = length_in(tags["min_height"]).value_or(0) > 2 ||
                         number_in(tags["building:min_level"]).value_or(0) > 0;
  return tags.has("building") && !tags.is("building", {"roof", "carport", "bridge"}) &&
         !is_raised && level_of(tags) >= 0;
}

bool is_square(const Tags& tags) {
  return (tags.is("highway", {"pedestrian", "footway", "platform"}) ||
          tags.is("place", {"square"})) &&
         !forbids_walking(tags);
}

bool is_park(const Tags& tags) {
  return tags.is("leisure", {"park", "playground", "garden", "common"}) && !forbids_walking(tags);
}

bool is_water(const Tags& tags) {
  return tags.is("natural", {"water"}) || tags.is("waterway", {"riverbank", "dock"}) ||
         tags.is("landuse", {"basin", "reservoir"});
}

bool is_shelter(const Tags& tags) {
  return tags.is("building", {"roof", "carport"}) || tags.is("amenity", {"shelter"}) ||
         tags.has("shelter");
}

bool is_unmarked(const Tags& tags) {
  return tags.is("crossing", {"unmarked", "informal"}) || tags.is("crossing:markings", {"no"});
}

bool is_painted_crossing(const Tags& way) {
  return profile_of(way).use == WayUse::crossing && !is_unmarked(way) &&
         !way.is("highway", {"cycleway"});
}

bool is_locked(const Tags& tags) {
  return tags.is("barrier", {"gate", "door", "wicket_gate", "sliding_gate", "full-height_turnstile",
                             "fence", "wall"}) &&
         (forbids_walking(tags) || tags.is("locked", {"yes"}));
}

std::string door_kind_of(const Tags& tags) {
  if (tags.is("automatic_door", {"button", "slowdown_button"})) return "button_door";
  if (tags.has("automatic_door") || tags.is("door", {"sliding", "automatic"}))
    return "automatic_door";
  return tags.is("door", {"hinged", "swinging", "double"}) ? "hinged_door" : "";
}

bool is_gate(const Tags& tags) {
  return tags.is("barrier", {"gate", "entrance", "stile", "kissing_gate", "swing_gate", "lift_gate",
                             "wicket_gate"}) &&
         !forbids_walking(tags);
}

std::optional<Barrier> barrier_of(const Tags& tags) {
  if (tags.is("barrier", {"fence", "wall", "hedge", "retaining_wall", "city_wall", "guard_rail"}))
    return Barrier{0.15F, std::nullopt};
  if (tags.is("railway", {"rail", "light_rail", "narrow_gauge", "subway", "funicular"}))
    return Barrier{1.6F, AreaKind::railway};
  if (tags.is("waterway", {"river", "canal"}))
    return Barrier{width_of(tags, 8, 2, 60) / 2, AreaKind::water};
  if (tags.is("waterway", {"stream"}) || tags.is("natural", {"coastline"}))
    return Barrier{0.6F, AreaKind::water};
  // A forbidden road needs no barrier, because its carriageway already blocks pedestrians.
  if (tags.has("highway") && !tags.has("area") && forbids_walking(tags) &&
      profile_of(tags).use == WayUse::none) {
    return Barrier{0.5F, std::nullopt};
  }
  return std::nullopt;
}

std::string place_kind(const Tags& tags) {
  const auto first_value = [&](std::string_view key) {
    return std::string(tags.is(key, {"yes"}) ? key : trim(split(tags[key], ';').front()));
  };
  const bool is_street_furniture =
      tags.is("amenity", {"bench", "waste_basket", "waste_disposal", "recycling", "vending_machine",
                          "clock", "parking", "parking_space", "parking_entrance",
                          "bicycle_parking", "motorcycle_parking", "grit_bin", "charging_station",
                          "telephone", "drinking_water", "post_box", "shelter"});
  if (tags.has("shop") && !tags.is("shop", {"vacant"})) return first_value("shop");
  if (tags.has("amenity") && !is_street_furniture) return first_value("amenity");
  if (tags.has("tourism") && !tags.is("tourism", {"information"})) return first_value("tourism");
  if (tags.has("leisure") && !tags.is("leisure", {"swimming_pool", "picnic_table"}) &&
      !forbids_walking(tags)) {
    return first_value("leisure");
  }
  if (tags.has("office")) return "office";
  if (tags.is("highway", {"bus_stop"})) return "bus_stop";
  if (tags.is("railway", {"station", "tram_stop"})) return first_value("railway");
  if (tags.is("place", {"square"}) || (tags.is("highway", {"pedestrian"}) && tags.has("name")))
    return "square";
  return "";
}

std::string building_kind(const Tags& tags) {
  if (tags.is("building", {"garage", "garages", "shed", "hut", "service", "transformer_tower",
                           "ruins", "construction", "greenhouse"})) {
    return tags.has("name") ? "building" : "";
  }
  if (tags.is("building", {"house", "detached", "semidetached_house", "terrace", "apartments",
                           "residential", "dormitory", "bungalow"})) {
    return "home";
  }
  return std::string(tags.is("building", {"yes"}) ? "building" : tags["building"]);
}

WayProfile profile_of(const Tags& tags) {
  if (is_road(tags)) return road_profile(tags);
  if (forbids_walking(tags)) return {};
  if (tags.is("highway", {"service", "track"}))
    return {WayUse::shared, width_of(tags, 4, 2.5F, 10) / 2};
  if (tags.is("highway", {"living_street", "pedestrian"}))
    return {WayUse::shared, width_of(tags, 6, 3, 30) / 2};
  if (!tags.is("highway", {"footway", "path", "steps", "cycleway", "platform", "corridor",
                           "bridleway", "elevator"}))
    return {};

  const auto is_marked = [&](std::string_view as) { return tags.is(tags["highway"], {as}); };
  if (tags.is("highway", {"steps"})) return {WayUse::steps, width_of(tags, 2.5F, 1.8F, 20) / 2};
  if (is_marked("crossing")) return {WayUse::crossing, width_of(tags, 3.5F, 2, 10) / 2};
  if (is_marked("sidewalk")) return {WayUse::sidewalk, width_of(tags, 3, 1.8F, 10) / 2};
  return {WayUse::footway, width_of(tags, 2.5F, 1.8F, 10) / 2};
}

std::string_view object_kind(const Tags& tags) {
  if (tags.is("amenity", {"bench"})) return "bench";
  return tags.is("highway", {"bus_stop"}) ? "bus_stop" : "";
}

bool is_public_entrance(const Tags& tags) {
  return tags.has("entrance") && !tags.is("entrance", {"emergency", "exit", "garage"});
}

bool is_quarter(const Tags& tags) {
  return tags.is("place", {"quarter", "suburb", "neighbourhood", "village"}) && tags.has("name");
}

bool is_turn_restriction(const Tags& tags) {
  return tags["type"].starts_with("restriction");
}

bool is_bus_line(const Tags& tags) {
  return tags.is("type", {"route"}) && tags.is("route", {"bus", "trolleybus"});
}

std::array<RoadGraphs::Link, 2> links_for(const Tags& tags) {
  std::array<RoadGraphs::Link, 2> links;
  if (!tags.has("highway") || tags.is("highway", {"construction", "proposed", "steps"}))
    return links;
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
    const float implied = !is_two_way ? all : oncoming ? all - *oncoming : all / 2;
    const float lanes = number_in(tags["lanes" + suffix]).value_or(implied);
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

std::string_view restriction_for(TravelMode travel_mode, const Tags& tags) {
  // Only the two most specific keys name a kind of vehicle.
  const std::vector<std::string_view> keys = access_keys(travel_mode);
  for (const std::string_view name : {keys[0], keys[1]}) {
    if (std::ranges::count(split(tags["except"], ';'), name, trim) > 0) return "";
    const std::string_view specific = tags[fmt::format("restriction:{}", name)];
    if (!specific.empty()) return specific;
  }
  return tags["restriction"];
}

bool shows_signals(const Tags& tags) {
  return tags.is("crossing", {"traffic_signals", "pelican", "toucan"}) ||
         tags.has("crossing:signals") ||
         (tags.is("highway", {"traffic_signals"}) && tags.has("crossing"));
}

bool denies_signals(const Tags& tags) {
  return tags.is("crossing", {"uncontrolled", "unmarked", "zebra", "marked", "informal"}) ||
         tags.is("crossing:signals", {"no"});
}

std::optional<LinearFeature::Kind> linear_feature_of(const Tags& tags) {
  using enum LinearFeature::Kind;
  if (tags.is("railway", {"tram", "rail", "light_rail", "narrow_gauge"})) return rails;
  if (tags.is("barrier", {"fence", "guard_rail"})) return fence;
  if (tags.is("barrier", {"wall", "city_wall", "retaining_wall"})) return wall;
  if (tags.is("barrier", {"hedge"})) return hedge;
  return std::nullopt;
}

std::optional<LandCover::Kind> land_cover_of(const Tags& tags) {
  using enum LandCover::Kind;
  if (tags.is("leisure", {"pitch"})) return pitch;
  if (tags.is("natural", {"sand", "beach"})) return sand;
  if (tags.is("natural", {"wood"}) || tags.is("landuse", {"forest"})) return wood;
  if (tags.is("natural", {"grassland", "scrub", "heath"}) ||
      tags.is("landuse", {"grass", "meadow", "village_green", "recreation_ground", "cemetery",
                          "flowerbed", "allotments", "farmland", "orchard"}))
    return grass;
  if (tags.is("man_made", {"pier"}) && tags.has("area")) return paving;
  return std::nullopt;
}

BuildingAppearance appearance_of(const Tags& tags) {
  constexpr float default_storey_height = 3.4F;
  const BuildingAppearance::Style style = style_of(tags);
  const float height = height_of_building(tags);
  // A guessed roof must not add to a height that the map states.
  const bool is_pitched = tags.has("roof:shape")
                              ? !tags.is("roof:shape", {"flat"})
                              : !tags.has("height") && style <= BuildingAppearance::Style::block &&
                                    height < 25 && !tags.is("building", {"retail"});
  const float storeys =
      std::clamp(number_in(tags["building:levels"]).value_or(height / default_storey_height),
                 height / 6, height / 2.5F);
  return {style, is_pitched ? BuildingAppearance::Roof::pitched : BuildingAppearance::Roof::flat,
          static_cast<std::uint16_t>(std::max(1, floor_to_int(storeys + 0.5F))),
          colour_in(tags["building:colour"]), colour_in(tags["roof:colour"])};
}

}  // namespace throng::city
