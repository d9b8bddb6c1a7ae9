#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/roads.h"

namespace throng::city {

/// Returns the faces between the streets' centre lines, which together cover `extent`. Each block
/// belongs to the nearest named quarter or, if the map names none, to a square kilometre.
std::vector<Block> blocks_of(const Map& map, std::span<const Way> ways, const Box& extent);

}  // namespace throng::city
