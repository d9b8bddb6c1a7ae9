#pragma once

#include "city/compile/segment_index.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

inline constexpr float sidewalk_width = 2.5F;

/// A line of the map that people or vehicles use.
struct Way {
  const MapLine* line = nullptr;
  WayProfile profile;
  Level level = ground_level;
};

enum class Sidewalk : std::uint8_t { none, mapped, generated };

/// The layout of a stretch of road, fitted to the buildings and footways beside it.
struct CrossSection {
  float half_width = 0;
  /// True if the buildings leave no room for sidewalks, so that people walk on the whole road.
  bool is_shared = false;
  /// The left sidewalk comes first.
  std::array<Sidewalk, 2> sidewalks{};

  bool operator==(const CrossSection&) const = default;
};

/// A short straight part of a road.
struct RoadPiece {
  const MapLine* line = nullptr;
  Segment centre;
  CrossSection section;
  /// The distance from the centre line to the middle of each sidewalk.
  std::array<float, 2> to_sidewalk{};
  /// A node id is zero where a long segment was subdivided.
  OsmId from_node = 0;
  OsmId to_node = 0;

  /// The unit direction to the left (0) or the right (1).
  Vec2 towards(std::size_t side) const {
    return side == 0 ? left_of(centre.direction()) : right_of(centre.direction());
  }
};

using Road = std::vector<RoadPiece>;

/// The smallest half width of a road between each pair of adjacent nodes.
using RoadWidths = std::map<std::pair<OsmId, OsmId>, float>;

void record_widths(const Road& road, RoadWidths& widths);

/// Fits a road between its buildings, and finds where it has a mapped sidewalk and where it needs a
/// generated one.
Road fit_road(const Way& way, const SegmentIndex& footways, const SegmentIndex& building_walls);

}  // namespace throng::city
