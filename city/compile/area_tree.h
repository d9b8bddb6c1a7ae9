#pragma once

#include "city/compile/plan.h"

namespace throng::city {

/// Cuts a plan's lots to its blocks, and to each other, and arranges them as the area tree. What is
/// left of a block becomes its yard.
Table<AreaId, Area> build_area_tree(Plan& plan);

}  // namespace throng::city
