#pragma once

// What the tags of a way or an area mean for those on foot.

#include <array>
#include <optional>
#include <vector>

#include "city/import/osm/map/access.h"
#include "city/model/area.h"

namespace throng::city {

enum class WayUse : std::uint8_t {
  none,
  /// The next four are for pedestrians only.
  footway,
  sidewalk,
  crossing,
  steps,
  /// Pedestrians use the whole width, among slow vehicles.
  shared,
  /// Pedestrians keep to the sidewalks.
  road,
};

/// Who may use a way, and in which direction, is for `access_of` to say.
struct WayProfile {
  enum class Rank : std::uint8_t {
    /// A driveway, a parking aisle or the like.
    driveway,
    /// Any other service road, a track or a path.
    minor,
    /// Doors open onto this, and onto a main road.
    street,
    main_road,
  };

  WayUse use = WayUse::none;
  float half_width = 0;
  /// For a road: whether its left and its right side may have a sidewalk.
  std::array<bool, 2> has_sidewalk{};
  /// The map says that it has that sidewalk as a way of its own.
  std::array<bool, 2> is_sidewalk_separate{};
  std::array<std::optional<float>, 2> tagged_sidewalk_widths{};
  Rank rank = Rank::minor;
  bool is_roofed = false;
  /// An escalator or a moving walkway.
  bool is_conveyor = false;
};

WayProfile profile_of(const TagReader& tags);

enum class AreaUse : std::uint8_t {
  none,
  park,
  square,
  platform,
  /// A yard or a service area, which pedestrians share with slow vehicles.
  shared,
};

/// Returns `none` for an area that people may never walk on.
AreaUse area_use_of(const TagReader& tags);
/// Whether a closed way or a multipolygon that is tagged as a way or a platform stands for an area.
bool is_drawn_as_area(const TagReader& tags);

/// Uses `layer`, or else the `level` that is farthest from the ground, or else `bridge` or
/// `tunnel`.
Level level_of(const TagReader& tags);
/// Whether `layer`, `bridge` or `tunnel` says that it lies above or below something else.
bool has_layer(const TagReader& tags);

/// A line that cannot be crossed except where a path is mapped over it.
struct Barrier {
  float half_width = 0;
  /// The barrier's kind in the area tree, if it is wide enough to be an area.
  std::optional<AreaKind> area;
};

std::optional<Barrier> barrier_of(const TagReader& tags);

}  // namespace throng::city
