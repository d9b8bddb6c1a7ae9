#pragma once

#include "city/compile/city_draft.h"

namespace throng::city {

/// Clips a draft's raw areas to its blocks and against each other, and arranges the pieces as the
/// area tree. The remainder of each block becomes a yard.
Table<AreaId, Area> build_area_tree(CityDraft& draft);

}  // namespace throng::city
