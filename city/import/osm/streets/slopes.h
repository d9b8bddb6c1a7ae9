#pragma once

#include "city/compile/city_draft.h"
#include "city/import/osm/streets/way_nodes.h"

namespace throng::city {

/// The height difference between consecutive OpenStreetMap `layer` values, in metres.
inline constexpr float layer_height = 4.5F;

constexpr float height_of(Level level) {
  return layer_height * static_cast<float>(level);
}

/// Orders levels from the ground outwards: 0, -1, 1, -2, 2.
constexpr int depth_of(Level level) {
  return level < 0 ? -2 * level - 1 : 2 * level;
}

/// Gives the ways their heights. At each of `joints`, all levels have the height of the one that is
/// nearest the ground, and from there each ramps to its own.
/// Returns the height at each joint.
std::map<OsmId, float> draft_slopes(std::span<const Way> ways, const WayNodes& nodes,
                                    std::span<const OsmId> joints, CityDraft& draft);

}  // namespace throng::city
