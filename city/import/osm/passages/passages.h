#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Makes walkers obey the one-way rules, gates, turnstiles and `wheelchair` tags of a map. These
/// are fitted to the ground, so the draft must have all of that.
void draft_passages(const Map& map, std::span<const Way> ways, CityDraft& draft);

}  // namespace throng::city
