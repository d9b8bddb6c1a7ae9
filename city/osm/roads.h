#pragma once

#include "city/osm/tags.h"
#include "city/segment_index.h"

namespace throng::city {

inline constexpr float sidewalk_width = 2.5F;

/// A line of the map that people or vehicles use.
struct Way {
  const MapLine* line = nullptr;
  WayProfile profile;
  Level level = ground_level;
};

enum class Sidewalk : std::uint8_t { none, mapped, generated };

/// What a stretch of road is like, given what the map has beside it.
struct CrossSection {
  float half_width = 0;
  /// Too narrow between its buildings for sidewalks, so people walk on all of it.
  bool is_shared = false;
  /// Left, then right.
  std::array<Sidewalk, 2> sidewalks{};

  bool operator==(const CrossSection&) const = default;
};

/// A short straight part of a road.
struct RoadPiece {
  Segment centre;
  CrossSection section;
  /// How far from the centre the middle of each sidewalk lies.
  std::array<float, 2> to_sidewalk{};
  /// Zero where a long segment was divided.
  OsmId from_node = 0;
  OsmId to_node = 0;

  /// The unit direction to the left (0) or the right (1).
  Vec2 towards(std::size_t side) const {
    return side == 0 ? left_of(centre.direction()) : right_of(centre.direction());
  }
};

struct Road {
  const MapLine* line = nullptr;
  std::vector<RoadPiece> pieces;
};

/// The least half width between two neighbouring nodes of a road.
using RoadWidths = std::map<std::pair<OsmId, OsmId>, float>;

void note_widths(const Road& road, RoadWidths& widths);

/// Fits a road between its buildings, and finds where it has a mapped sidewalk and where it needs
/// one.
Road survey_road(const Way& way, const SegmentIndex& footways, const SegmentIndex& building_walls);

}  // namespace throng::city
