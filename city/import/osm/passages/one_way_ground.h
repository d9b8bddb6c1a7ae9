#pragma once

// Ways that people may walk in one direction only, which include escalators.

#include "city/import/osm/passages/cross_sections.h"

namespace throng::city {

struct OneWay {
  const Way* way = nullptr;
  WayDirection direction = WayDirection::forward;
};

/// Returns nothing if walkers may pass the way or the node in both directions, or in neither.
std::optional<WayDirection> only_direction_of(const TagReader& tags, MapObject object,
                                              ImportReport& report);

/// Parts each way from the lawns, squares and parallel ways that it touches. Otherwise people would
/// step round its one-way lines.
void draft_railings(std::span<const OneWay> one_ways, const CrossSections& sections,
                    CityDraft& draft);

/// Adds a passage for each way, with a line across it every few metres and clear of the `gates`.
void draft_one_way_lines(std::span<const OneWay> one_ways, std::span<const Span> gates,
                         CrossSections& sections, CityDraft& draft);

}  // namespace throng::city
