#pragma once

#include "city/compile/plan.h"

namespace throng::city {

/// Clips a draft's raw areas to its blocks and against each other, and arranges the pieces as the
/// area tree. The remainder of each block becomes a yard.
Table<AreaId, Area> build_area_tree(Plan& plan);

}  // namespace throng::city
