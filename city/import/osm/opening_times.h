#pragma once

#include <span>

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Returns a place's opening hours, and reports it if they were guessed or not understood.
OpeningHours hours_of_place(const Tags& tags, MapObject object, ImportReport& report);

/// Adds a timed closure for each way and area that walkers may use only at some times.
void draft_opening_times(const Map& map, std::span<const Way> ways, CityDraft& draft);

}  // namespace throng::city
