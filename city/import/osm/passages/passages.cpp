#include "city/import/osm/passages/passages.h"

#include "base/region/region.h"
#include "city/import/osm/passages/gates.h"
#include "city/import/osm/passages/one_way_ground.h"

namespace throng::city {
namespace {

bool is_step_free(const Way& way) {
  return !hours_of(way.line->tags, Traveller::wheelchair).is_never();
}

/// Wheelchairs can still use the ways that cross or overlap this one.
void bar_wheelchairs(const Way& way, const CrossSections& sections, CityDraft& draft) {
  // The cracks beside a way become ground too.
  constexpr float margin = 0.3F;
  constexpr float lane_half_width = 0.6F;
  std::vector<Region> spared;
  for (const Way* other : sections.ways_near(way, margin)) {
    if (!is_step_free(*other)) continue;
    const float half_width = other->profile.use == WayUse::road
                                 ? other->full_half_width()
                                 : std::min(other->profile.half_width, lane_half_width);
    spared.push_back(Region::along(other->line->points, half_width, Region::EndCap::flat));
  }
  const Region whole =
      Region::along(way.line->points, way.full_half_width() + margin, Region::EndCap::flat);
  Shape shape = (whole - Region::union_of(std::move(spared))).shape();
  if (shape.empty()) return;
  draft.city.passages.push_back({way.level, std::move(shape), false});
  ++draft.report.found["ways that wheelchairs cannot use, other than steps"];
}

}  // namespace

void draft_passages(const Map& map, std::span<const Way> ways, CityDraft& draft) {
  CrossSections sections(ways, draft);
  std::vector<OneWay> one_ways;
  for (const Way& way : ways) {
    const TagReader tags(way.line->tags);
    const MapObject object = MapObject::way(way.line->id);
    if (const auto direction = only_direction_of(tags, object, draft.report))
      one_ways.push_back({&way, *direction});
    if (way.profile.use != WayUse::steps && admits_walkers(tags) && !is_step_free(way))
      draft.try_import([&] { bar_wheelchairs(way, sections, draft); });
  }
  draft_railings(one_ways, sections, draft);
  sections.update();
  const std::vector<Span> gates = draft_gates(map, ways, sections, draft);
  sections.update();
  draft_one_way_lines(one_ways, gates, sections, draft);
}

}  // namespace throng::city
