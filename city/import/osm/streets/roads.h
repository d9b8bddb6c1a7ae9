#pragma once

#include "city/compile/segment_index.h"
#include "city/import/osm/map/tags.h"

namespace throng::city {

inline constexpr float usual_sidewalk_width = 2.5F;

/// A line of the map that people or vehicles use.
struct Way {
  const MapLine* line = nullptr;
  WayProfile profile;
  Level level = ground_level;
  /// Whether motor vehicles may go forwards, and whether they may go backwards.
  std::array<bool, 2> is_driven{};

  /// A driveway, a service road or a track.
  bool is_minor() const {
    return profile.use == WayUse::shared && profile.rank <= WayProfile::Rank::minor;
  }
  /// Whether the way is made for vehicles, with sidewalks or without.
  bool is_road() const {
    return profile.use == WayUse::road || is_minor() ||
           (profile.use == WayUse::shared && (is_driven[0] || is_driven[1]));
  }
  float sidewalk_width(std::size_t side) const {
    return profile.tagged_sidewalk_widths[side].value_or(usual_sidewalk_width);
  }
  /// The half width, including a road's sidewalks.
  float full_half_width() const {
    return profile.half_width +
           (profile.use == WayUse::road ? std::max(sidewalk_width(0), sidewalk_width(1)) : 0);
  }
};

Way way_of(const MapLine& line);

SegmentIndex index_ways(std::span<const Way> ways, Level level, std::initializer_list<WayUse> uses);

/// The obstacles that streets on the ground level are fitted between.
struct StreetBounds {
  SegmentIndex building_walls;
  /// Fences, banks, railways and ways that nobody may walk on.
  SegmentIndex barriers;

  bool block(const Segment& line, Level level) const {
    return level == ground_level && (building_walls.crosses(line) || barriers.crosses(line));
  }
};

enum class Sidewalk : std::uint8_t {
  none,
  mapped,
  generated,
  /// Another carriageway runs alongside, and leaves no room for one.
  displaced,
};

/// The layout of a stretch of road, fitted to the buildings and footways beside it.
struct CrossSection {
  float half_width = 0;
  /// True if people walk on the whole road, by its tags or because buildings leave no other room.
  bool is_shared = false;
  /// The left sidewalk comes first.
  std::array<Sidewalk, 2> sidewalks{};
  /// The width of each generated sidewalk, or else zero.
  std::array<float, 2> sidewalk_widths{};

  bool has_both_generated() const { return sidewalk_widths[0] > 0 && sidewalk_widths[1] > 0; }
  bool operator==(const CrossSection&) const = default;
};

/// A short straight part of a road.
struct RoadPiece {
  const Way* way = nullptr;
  Segment centre;
  CrossSection section;
  /// The distance from the centre line to the middle of each sidewalk, or of what displaces it.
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

/// The pieces of road that people do not share, and so must cross.
class Carriageways {
 public:
  explicit Carriageways(std::span<const Road> roads);

  const std::vector<const RoadPiece*>& pieces() const { return pieces_; }
  /// Whether the position is on a carriageway, or too near one to stand.
  bool covers(Position at) const;
  /// Returns the nearest piece, if the position is on one side of it and near its kerb.
  const RoadPiece* beside(Position at) const;
  /// Returns where a line meets the centre lines that it crosses more or less squarely.
  std::vector<std::pair<const RoadPiece*, Vec2>> crossed_by(const Segment& line, Level level) const;

 private:
  std::vector<const RoadPiece*> pieces_;
  BoxIndex index_;
};

/// The smallest half width of a road between each pair of adjacent nodes.
using RoadWidths = std::map<std::pair<OsmId, OsmId>, float>;

void record_widths(const Road& road, RoadWidths& widths);

/// The centre lines of the roads on one level.
class RoadLines {
 public:
  RoadLines(std::span<const Way> ways, Level level);

  const SegmentIndex& index() const { return index_; }
  /// Returns null if no road is within `radius`.
  const Way* nearest(Vec2 point, float radius) const;

 private:
  SegmentIndex index_;
  std::vector<const Way*> way_of_segment_;
};

/// What lies beside the roads of one level.
struct RoadSurroundings {
  const SegmentIndex& footways;
  const SegmentIndex& building_walls;
  const RoadLines& roads;
};

/// Fits a road between its buildings, and finds where it has a mapped sidewalk and where it needs a
/// generated one.
Road fit_road(const Way& way, const RoadSurroundings& around);

}  // namespace throng::city
