#pragma once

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
  // The leaves. Where shapes were drawn over each other, the kind that comes later gets the ground.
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

enum class Traveller : std::uint8_t { pedestrian, bicycle, car, bus };

inline constexpr std::array all_travellers{Traveller::pedestrian, Traveller::bicycle,
                                           Traveller::car, Traveller::bus};

enum class Activity : std::uint8_t {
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

/// A set of activities, a bit each.
using Activities = std::uint16_t;

constexpr Activities just(Activity activity) {
  return static_cast<Activities>(1U << static_cast<unsigned>(activity));
}

std::string_view name_of(AreaKind kind);
std::string_view name_of(Traveller traveller);
std::vector<std::string_view> names_of(Activities activities);

constexpr bool is_leaf(AreaKind kind) {
  return kind >= AreaKind::yard;
}
/// Whether it is a part of a street, rather than of a parcel or a block.
bool belongs_to_a_street(AreaKind kind);
bool may_use(Traveller traveller, AreaKind leaf);
/// Whether different travellers' ways cross there, so that they must take turns.
constexpr bool needs_synchronising(AreaKind kind) {
  return kind == AreaKind::crossing || kind == AreaKind::junction;
}

/// A node of the area tree. One without a shape covers what its children cover. On the ground
/// level, every point of a block lies in exactly one leaf.
struct Area {
  AreaKind kind = AreaKind::city;
  /// Always comes earlier in the table.
  AreaId parent;
  std::string name;
  Level level = ground_level;
  Shape shape;
  /// What can be done there, or for a branch anywhere within it.
  Activities activities = 0;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.parent, self.name, self.level, self.shape, self.activities);
  }
};

inline constexpr AreaId whole_city{0};

}  // namespace throng::city
