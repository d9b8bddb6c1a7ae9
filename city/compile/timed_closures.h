#pragma once

#include "city/compile/city_draft.h"

namespace throng::city {

/// Completes the timed closures of a city that is otherwise compiled, and leaves one for each
/// distinct set of opening hours.
void settle_timed_closures(City& city, CityDraft& draft);

}  // namespace throng::city
