#include "city/import/osm/scenery/map_scenery.h"

#include <charconv>

#include "base/random.h"
#include "base/region/region.h"
#include "base/text.h"
#include "city/import/osm/map/tag_values.h"
#include "city/import/osm/scenery/sea.h"

namespace throng::city {
namespace {

std::optional<Rgb> colour_in(std::string_view value) {
  static const std::map<std::string, Rgb> named{
      {"beige", 0xe3d5b8}, {"black", 0x37383b},  {"blue", 0x6f8fb3},  {"brown", 0x86614a},
      {"gray", 0x9a9a9a},  {"green", 0x6f9c82},  {"grey", 0x9a9a9a},  {"maroon", 0x7c3f38},
      {"pink", 0xe0b3ad},  {"orange", 0xdd9a5f}, {"red", 0xa8523f},   {"silver", 0xbfc2c4},
      {"tan", 0xcdb18a},   {"white", 0xeeebe4},  {"yellow", 0xe6cd84}};
  Rgb colour = 0;
  const char* end = value.data() + value.size();
  if (value.size() == 7 && value.starts_with('#') &&
      std::from_chars(value.data() + 1, end, colour, 16).ptr == end)
    return colour;
  const auto found = named.find(fold(value));
  return found == named.end() ? std::nullopt : std::optional(found->second);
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

std::optional<LinearFeature::Kind> linear_feature_of(const Tags& tags) {
  using enum LinearFeature::Kind;
  if (tags.is("railway", {"tram", "rail", "light_rail", "narrow_gauge"})) return rails;
  if (tags.is("barrier", {"fence", "guard_rail"})) return fence;
  if (tags.is("barrier", {"wall", "city_wall", "retaining_wall"})) return wall;
  if (tags.is("barrier", {"hedge"})) return hedge;
  return std::nullopt;
}

/// Scatters trees at random, because a map rarely has the individual trees of a wood.
void scatter_trees(const MapArea& area, const Shape& shape, std::vector<Tree>& trees) {
  constexpr float square_metres_each = 120;
  constexpr float max_tries = 20'000;
  const Box box = shape.bounds();
  Random random(0, static_cast<std::uint32_t>(area.id), 0, "wood");
  for (int tries =
           floor_to_int(std::min(box.size().x * box.size().y / square_metres_each, max_tries));
       tries > 0; --tries) {
    const Vec2 point = random.in(box);
    if (shape.contains(point)) trees.push_back({point});
  }
}

void add_trees(const Map& map, std::vector<Tree>& trees) {
  constexpr float row_spacing = 9;
  for (const MapPoint& point : map.points) {
    if (point.tags.is("natural", {"tree"}))
      trees.push_back(
          {point.position, std::clamp(length_in(point.tags["height"]).value_or(0), 0.0F, 60.0F)});
  }
  for (const MapLine& line : map.lines) {
    for (std::size_t i = 1; i < line.points.size() && line.tags.is("natural", {"tree_row"}); ++i) {
      for_each_sample({line.points[i - 1], line.points[i]}, row_spacing,
                      [&](Vec2 point) { trees.push_back({point}); });
    }
  }
}

void add_asphalt(CityDraft& draft) {
  std::map<Level, std::vector<Region>> roadways;
  for (const RawArea& raw_area : draft.raw_areas) {
    if (raw_area.kind == AreaKind::roadway)
      draft.try_import([&] { roadways[raw_area.level].emplace_back(raw_area.shape); });
  }
  for (auto& entry : roadways) {
    draft.try_import([&] {
      draft.city.scenery.asphalt[entry.first] = Region::union_of(std::move(entry.second)).shape();
    });
  }
}

}  // namespace

bool is_scenery_line(const Tags& tags) {
  return linear_feature_of(tags) || tags.is("natural", {"tree_row"});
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

void add_lane_lines(Scenery& scenery, const Tags& road, Level level, const Line& centre,
                    float half_width) {
  constexpr float min_lane_width = 2.4F;
  const int lanes =
      floor_to_int(std::clamp(number_in(road["lanes"]).value_or(road.has("oneway") ? 1.0F : 2.0F),
                              0.0F, 2 * half_width / min_lane_width));
  for (int lane = 1; lane < lanes && !road.is("lane_markings", {"no"}); ++lane) {
    const float aside = half_width * (2 * static_cast<float>(lane) / static_cast<float>(lanes) - 1);
    Line line;
    for (std::size_t i = 0; i < centre.size(); ++i) {
      const Vec2 along =
          centre[std::min(i + 1, centre.size() - 1)] - centre[std::max<std::size_t>(i, 1) - 1];
      line.push_back(centre[i] + left_of(unit(along)) * aside);
    }
    scenery.linear_features.push_back({LinearFeature::Kind::lane_line, level, std::move(line)});
  }
}

void draft_scenery(const Map& map, CityDraft& draft) {
  Scenery& scenery = draft.city.scenery;
  add_asphalt(draft);
  add_trees(map, scenery.trees);
  draft.try_import([&] {
    Shape sea = sea_of(map);
    if (!sea.empty()) scenery.land_covers.push_back({LandCover::Kind::sea, std::move(sea)});
  });
  for (const MapArea& area : map.areas) {
    const auto kind = land_cover_of(area.tags);
    if (!kind || area.tags.has("building") || level_of(area.tags) < 0) continue;
    draft.try_import([&] {
      Shape shape = Region::within(area.shape, map.extent).shape();
      if (shape.empty()) return;
      if (kind == LandCover::Kind::wood) scatter_trees(area, shape, scenery.trees);
      scenery.land_covers.push_back({*kind, std::move(shape)});
    });
  }
  for (const MapLine& line : map.lines) {
    const auto kind = linear_feature_of(line.tags);
    if (kind && level_of(line.tags) == ground_level)
      scenery.linear_features.push_back({*kind, ground_level, line.points});
  }
}

}  // namespace throng::city
