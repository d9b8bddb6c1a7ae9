#pragma once

// Barriers on the nodes of ways and fences, as walkers meet them.

#include "city/import/osm/passages/cross_sections.h"

namespace throng::city {

/// Closes, narrows or restricts the ground at each node whose tags ask for it, and places the
/// turnstiles. Returns the lines on which all these stand.
std::vector<Span> draft_gates(const Map& map, std::span<const Way> ways, CrossSections& sections,
                              CityDraft& draft);

}  // namespace throng::city
