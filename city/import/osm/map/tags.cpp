#include "city/import/osm/map/tags.h"

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

float width_of(const Tags& tags, float default_width, float min_width, float max_width) {
  return std::clamp(length_in(tags["width"]).value_or(default_width), min_width, max_width);
}

bool forbids_walking(const Tags& tags) {
  if (tags.is("foot", {"no", "private"})) return true;
  return tags.is("access", {"no", "private"}) && !tags.has("foot");
}

bool is_fence(const Tags& tags) {
  return tags.is("barrier",
                 {"fence", "wall", "hedge", "retaining_wall", "city_wall", "guard_rail"});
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

}  // namespace

bool describes_a_line(const Tags& tags) {
  return barrier_of(tags) || (tags.has("highway") && !tags.has("area"));
}

bool describes_an_area(const Tags& tags) {
  if (tags.has("highway")) return is_square(tags) && (tags.has("area") || tags.has("type"));
  return tags.has("building") || tags.has("area") || tags.has("landuse") || is_square(tags) ||
         is_park(tags) || is_water(tags) || is_shelter(tags) || !place_kind(tags).empty();
}

Level level_of(const Tags& tags) {
  constexpr float max_layers = 9;
  if (tags.is("tunnel", {"building_passage"})) return ground_level;
  const bool is_below = tags.has("tunnel") || tags.is("location", {"underground"});
  float layer =
      number_in(tags["layer"])
          .value_or(tags.has("indoor") || tags.has("shop") ? number_in(tags["level"]).value_or(0)
                                                           : 0);
  if (layer == 0 && !tags.is("layer", {"0"}))
    layer = tags.has("bridge") ? 1.0F : is_below ? -1.0F : 0.0F;
  return static_cast<Level>(std::clamp(layer, -max_layers, max_layers));
}

bool is_motorway(const Tags& tags) {
  return tags.is("highway", {"motorway", "motorway_link"}) || tags.has("motorroad");
}

bool is_main_road(const Tags& tags) {
  return tags.is("highway",
                 {"motorway", "motorway_link", "trunk", "trunk_link", "primary", "primary_link",
                  "secondary", "secondary_link", "tertiary", "tertiary_link", "busway"});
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
  if (is_fence(tags)) return Barrier{0.15F, std::nullopt};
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
  if (is_main_road(tags) || tags.is("highway", {"residential", "unclassified", "road"})) {
    return road_profile(tags);
  }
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

}  // namespace throng::city
