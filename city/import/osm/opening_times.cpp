#include "city/import/osm/opening_times.h"

#include "base/region/region.h"
#include "city/import/osm/map/tags.h"
#include "city/import/osm/streets/way_nodes.h"

namespace throng::city {
namespace {

/// A closure is this much wider than its ground, which the compiler can widen a little.
constexpr float closure_margin = 0.4F;

class TimedGroundDrafter {
 public:
  TimedGroundDrafter(std::span<const Way> ways, CityDraft& draft)
      : ways_(ways), draft_(draft), way_index_(BoxIndex::of(ways, [](const Way& way) {
          return Shape{{way.line->points}}.bounds().grown(way.full_half_width());
        })) {
    for (const Way& way : ways) {
      const bool is_walked = way.profile.use != WayUse::none;
      hours_.push_back(is_walked ? hours_of(way.line->tags, Traveller::walker)
                                 : OpeningHours::at_no_time());
    }
  }

  /// Ways with other hours stay open where they meet or cross a closed one.
  void add_ways() {
    for (std::size_t index = 0; index < ways_.size(); ++index) {
      const Way& way = ways_[index];
      const OpeningHours& open = hours_[index];
      if (open.is_always() || open.is_never()) continue;
      draft_.try_import([&] {
        const Region ground = Region::along(
            way.line->points, way.full_half_width() + closure_margin, Region::EndCap::flat);
        add(ground, way.level, open, "ways that close to walkers at times",
            [&](std::size_t other) { return hours_[other] != open; });
      });
    }
  }

  /// A park's paths close with it, but the streets along it or through it do not.
  void add_area(const MapArea& area, const Box& extent) {
    Tags tags = area.tags;
    // The hours of a market or a café are not those of the square that it is on.
    if (is_square(tags) && (tags.has("amenity") || tags.has("shop")))
      tags.set("opening_hours", "24/7");
    const OpeningHours open = hours_of(tags, Traveller::walker);
    if (open.is_always() || open.is_never()) return;
    draft_.try_import([&] {
      add(Region::within(area.shape, extent), level_of_area(tags), open,
          "parks and squares that close at times", [&](std::size_t other) {
            const WayProfile& profile = ways_[other].profile;
            return profile.use == WayUse::sidewalk || profile.use == WayUse::crossing ||
                   profile.rank >= WayProfile::Rank::street;
          });
    });
  }

 private:
  /// Where people walk on a way. On a road, that is beside the carriageway.
  static Region ground_of_way(const Way& way) {
    const Line& points = way.line->points;
    Region whole = Region::along(points, way.full_half_width(), Region::EndCap::flat);
    if (way.profile.use == WayUse::road)
      whole = whole - Region::along(points, way.profile.half_width, Region::EndCap::flat);
    return whole;
  }

  void add(const Region& ground, Level level, const OpeningHours& open, const char* counted_as,
           const auto& stays_open) {
    std::vector<Region> spared;
    for (const std::uint32_t other : way_index_.overlapping(ground.shape().bounds())) {
      if (ways_[other].level == level && !hours_[other].is_never() && stays_open(other))
        spared.push_back(ground_of_way(ways_[other]));
    }
    Shape shape = (ground - Region::union_of(std::move(spared))).simplified(0.02F).shape();
    if (shape.empty()) return;
    draft_.city.timed_closures.push_back({open, {{level, std::move(shape)}}});
    ++draft_.report.found[counted_as];
  }

  std::span<const Way> ways_;
  CityDraft& draft_;
  BoxIndex way_index_;
  std::vector<OpeningHours> hours_;
};

}  // namespace

OpeningHours hours_of_place(const Tags& tags, MapObject object, ImportReport& report) {
  const std::string_view text = tags["opening_hours"];
  if (text.empty()) return {};
  const ParsedHours parsed = parse_opening_hours(text);
  if (!parsed.hours) {
    report.add({TagFinding::Treatment::ignored, "opening_hours", std::string(text),
                "it is not understood, so the place is always open"},
               object);
  } else if (!parsed.guess.empty()) {
    // Nearly every shop has a value of its own, so they are counted by what was guessed.
    report.add({TagFinding::Treatment::guessed, "opening_hours", "*", std::string(parsed.guess)},
               object);
  }
  return parsed.hours.value_or(OpeningHours());
}

void draft_opening_times(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  TimedGroundDrafter drafter(ways, draft);
  drafter.add_ways();
  for (const MapArea& area : map.areas) {
    if (!is_solid_building(area.tags) && area_use_of(area.tags) != AreaUse::none)
      drafter.add_area(area, map.extent);
  }
}

}  // namespace throng::city
