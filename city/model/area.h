#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/id.h"
#include "base/position.h"
#include "base/shape.h"

namespace throng::city {

enum class AreaKind : std::uint8_t {
  city,
  quarter,
  block,
  street,
  parcel,
  // The remaining kinds are leaves. Where shapes overlap, the kind listed later takes the ground.
  yard,
  park,
  square,
  water,
  railway,
  walking_area,
  sidewalk,
  roadway,
  junction,
  shared_street,
  footway,
  steps,
  crossing,
  building,
  room,
};

enum class TravelMode : std::uint8_t { pedestrian, bicycle, car, bus };

inline constexpr std::array all_travel_modes{TravelMode::pedestrian, TravelMode::bicycle,
                                             TravelMode::car, TravelMode::bus};

enum class PlaceActivity : std::uint8_t {
  play,
  sit,
  shop,
  eat,
  learn,
  visit,
  work,
  live,
  worship,
  wait
};

/// A bit set of activities.
using PlaceActivities = std::uint16_t;

constexpr PlaceActivities mask_of(PlaceActivity activity) {
  return static_cast<PlaceActivities>(1U << static_cast<unsigned>(activity));
}

std::string_view name_of(AreaKind kind);
std::string_view name_of(TravelMode travel_mode);
std::vector<std::string_view> names_of(PlaceActivities activities);

constexpr bool is_leaf(AreaKind kind) {
  return kind >= AreaKind::yard;
}
/// Whether a leaf of this kind has a street as its parent, rather than a parcel or a block.
bool is_street_part(AreaKind kind);
bool may_use(TravelMode travel_mode, AreaKind leaf);
/// Whether the paths of different travel modes cross in such an area, so that they must take turns.
constexpr bool is_conflict_area(AreaKind kind) {
  return kind == AreaKind::crossing || kind == AreaKind::junction;
}

/// A node of the area tree. A node without a shape covers the union of its children. On the ground
/// level, every point of a block lies in exactly one leaf.
struct Area {
  AreaKind kind = AreaKind::city;
  /// A parent always comes before its children in the table.
  AreaId parent;
  std::string name;
  Level level = ground_level;
  Shape shape;
  /// The activities available here. An inner node has those of all its descendants.
  PlaceActivities activities = 0;

  Box leaf_bounds() const { return is_leaf(kind) ? shape.bounds() : Box(); }
  THRONG_FIELDS(kind, parent, name, level, shape, activities);
};

inline constexpr AreaId whole_city{0};

inline constexpr auto shape_bounds = [](const auto& item) { return item.shape.bounds(); };

}  // namespace throng::city
