#include "city/import/osm/map/tags.h"

#include <algorithm>

#include "base/text.h"
#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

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

bool describes_a_line(const Tags& tags, bool is_ring) {
  const TagReader reader(tags);
  const bool is_way = tags.has("highway") || !reader.word(".use").empty();
  return (is_way && !tags.has("area") && !(is_ring && is_drawn_as_area(reader))) ||
         tags.has("barrier") || barrier_of(reader) || linear_feature_of(tags) ||
         tags.is("natural", {"tree_row"});
}

bool describes_an_area(const Tags& tags) {
  if (tags.has("highway")) return is_drawn_as_area(tags);
  return tags.has("building") || tags.has("area") || tags.has("landuse") || is_water(tags) ||
         is_shelter(tags) || !place_kind(tags).empty() || land_cover_of(tags) || is_park(tags) ||
         (is_square(tags) && !tags.is("area", {"no"}));
}

bool is_square(const Tags& tags) {
  const AreaUse use = area_use_of(tags);
  return use == AreaUse::square || use == AreaUse::platform;
}

bool is_park(const Tags& tags) {
  return area_use_of(tags) == AreaUse::park;
}

bool is_painted_crossing(const Tags& way) {
  return profile_of(way).use == WayUse::crossing && crossing_of(way).is_marked != false &&
         !way.is("highway", {"cycleway"});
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
  if (!tags.has("building") || tags.is("building", {"roof", "carport", "bridge"}) || is_raised)
    return false;
  // A building's `level` lists its floors, which may well include a basement.
  const std::vector<float> floors = levels_in(tags["level"]);
  return has_layer(tags) || floors.empty() ? level_of(tags) >= 0 : std::ranges::max(floors) >= 0;
}

bool is_water(const Tags& tags) {
  return tags.is("natural", {"water"}) || tags.is("waterway", {"riverbank", "dock"}) ||
         tags.is("landuse", {"basin", "reservoir"});
}

bool is_shelter(const Tags& tags) {
  return tags.is("building", {"roof", "carport"}) || tags.is("amenity", {"shelter"}) ||
         tags.has("shelter");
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
      admits_walkers(tags)) {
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

std::string_view object_kind(const Tags& tags) {
  if (tags.is("amenity", {"bench"})) return "bench";
  return tags.is("highway", {"bus_stop"}) ? "bus_stop" : "";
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
