#pragma once

#include "city/compile/plan.h"
#include "city/osm/roads.h"

namespace throng::city {

/// The faces between the centre lines of the streets, which together cover `extent`. Each belongs
/// to the nearest quarter that the map names, or else to a square kilometre.
std::vector<Block> blocks_of(const Map& map, std::span<const Way> ways, const Box& extent);

}  // namespace throng::city
