#include "city/import/osm/map/way_tags.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "city/import/osm/map/tag_values.h"

namespace throng::city {
namespace {

constexpr float max_way_width = 50;

/// Returns the enumerator whose place in `names` has the word, or else the first.
template <class Enum>
Enum enumerator_named(std::string_view word, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, word);
  return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

WayUse mapped_use_of(const TagReader& tags) {
  return enumerator_named<WayUse>(
      tags.word(".use"), {"", "footway", "sidewalk", "crossing", "steps", "shared", "road"});
}

float width_needed_by(Traveller who) {
  return TagTable::stock().traits(who).sizes.at("width");
}

void fit_carriageway(const TagReader& tags, WayProfile& profile) {
  constexpr float min_road_width = 3;
  const float narrowest = width_needed_by(Traveller::walker);
  const bool is_walked = admits_walkers(tags);
  const bool is_main = profile.rank == WayProfile::Rank::main_road;
  // Where no car fits, a street is an alley.
  const auto clearance = tags.length(".clearance", narrowest, infinity);
  if (clearance && *clearance < width_needed_by(Traveller::car) && is_walked && !is_main) {
    profile.use = WayUse::shared;
    profile.half_width = *clearance / 2;
    return;
  }

  for (std::size_t side = 0; side < 2; ++side) {
    const std::string key = side == 0 ? "sidewalk:left" : "sidewalk:right";
    const std::string_view sidewalk = tags.meaning(key, "sidewalk");
    profile.has_sidewalk.at(side) = is_walked && sidewalk != "no";
    profile.is_sidewalk_separate.at(side) = sidewalk == "separate";
    profile.tagged_sidewalk_widths.at(side) = tags.length(key + ":width", narrowest, max_way_width);
  }
  // Where a side street has no sidewalk at all, people walk on it.
  if (!profile.has_sidewalk[0] && !profile.has_sidewalk[1] && !is_main && is_walked)
    profile.use = WayUse::shared;

  const float min_width = profile.use == WayUse::road ? min_road_width : narrowest;
  const auto width = tags.length("width", min_width, max_way_width);
  const auto carriageway = tags.length(".carriageway", min_width, max_way_width);
  const std::string_view open = tags.meaning("oneway", "oneway");
  const bool is_one_way = open == "forward" || open == "backward";
  const float lanes = number_in(tags.tags()["lanes"]).value_or(is_one_way ? 1.5F : 2);
  const float usual =
      std::clamp(lanes * tags.length(".lane", 0, infinity).value_or(0), 4.0F, 30.0F);
  profile.half_width = carriageway.value_or(width.value_or(usual)) / 2;
}

}  // namespace

WayProfile profile_of(const TagReader& tags) {
  WayProfile profile{.use = mapped_use_of(tags)};
  if (profile.use == WayUse::none) return profile;
  profile.rank = enumerator_named<WayProfile::Rank>(tags.word(".rank"),
                                                    {"driveway", "minor", "street", "main"});
  profile.is_roofed = tags.flag(".roofed").value_or(false);
  profile.is_conveyor = tags.flag(".conveying").value_or(false);
  if (profile.use == WayUse::road) {
    fit_carriageway(tags, profile);
    return profile;
  }
  profile.half_width =
      tags.length("width", width_needed_by(Traveller::walker), max_way_width).value_or(0) / 2;
  if (!admits_walkers(tags)) profile.use = WayUse::none;
  return profile;
}

AreaUse area_use_of(const TagReader& tags) {
  const auto use =
      enumerator_named<AreaUse>(tags.word(".area"), {"", "park", "square", "platform", "shared"});
  return use != AreaUse::none && admits_walkers(tags) ? use : AreaUse::none;
}

bool is_drawn_as_area(const TagReader& tags) {
  const Tags& own = tags.tags();
  return own.has("area") || own.has("type") ||
         (tags.flag(".ring").value_or(false) && !own.is("area", {"no"}));
}

Level level_of(const TagReader& tags) {
  constexpr float max_layers = 9;
  float level = number_in(tags.word(".layer")).value_or(0);
  // In a hill town, `level` on a road says which floor of the houses it passes.
  const bool has_storeys = !tags.tags()["level"].empty() && mapped_use_of(tags) != WayUse::road;
  const bool is_layer_tagged = !tags.tags()["layer"].empty();
  for (const std::string_view key : {"level", "layer"}) {
    if (key == "level" && !has_storeys) continue;
    tags.read(key, [&](std::string_view value) {
      const std::vector<float> numbers = levels_in(value);
      if (numbers.empty() || (key == "level" && is_layer_tagged)) return !numbers.empty();
      const float farthest = std::ranges::max(numbers, {}, [](float x) { return std::abs(x); });
      const float whole = tags.clamp(std::trunc(farthest), -max_layers, max_layers, "");
      if (farthest != std::trunc(farthest))
        tags.remark(TagFinding::Treatment::clamped,
                    "taken as the next whole level towards the ground");
      if (whole != 0 || key == "layer") level = whole;
      return true;
    });
  }
  return tags.flag(".grounded") ? ground_level : static_cast<Level>(level);
}

bool has_layer(const TagReader& tags) {
  return !tags.tags()["layer"].empty() || !tags.word(".layer").empty();
}

std::optional<Barrier> barrier_of(const TagReader& tags) {
  constexpr float fence_half_width = 0.15F;
  constexpr float forbidden_way_half_width = 0.5F;
  const std::optional<bool> is_fence = tags.flag(".fence");
  const bool is_shut =
      tags.flag(".barrier") && !tags.tags().has("highway") && !admits_walkers(tags);
  if (is_fence.value_or(is_shut)) return Barrier{fence_half_width, std::nullopt};
  if (const std::string_view ground = tags.word(".ground"); !ground.empty()) {
    const auto half_width = tags.length(".half_width", 0, infinity);
    return Barrier{half_width ? *half_width : *tags.length("width", 2, 60) / 2,
                   ground == "water" ? AreaKind::water : AreaKind::railway};
  }
  // A forbidden road needs no barrier, because its carriageway already blocks pedestrians.
  const bool is_path =
      tags.tags().has("highway") && !tags.tags().has("area") && mapped_use_of(tags) != WayUse::road;
  if (is_path && is_fence.value_or(true) && !admits_walkers(tags))
    return Barrier{forbidden_way_half_width, std::nullopt};
  return std::nullopt;
}

}  // namespace throng::city
