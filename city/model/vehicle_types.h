// The types of vehicle. A new type is one more row at the end of the table, and an object file
// beside smartobjects/stock/car.toml for its looks.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "city/model/area.h"

namespace throng::city {

/// A row of `vehicle_types`. Checkpoints and recordings hold it, so a row keeps its place for good.
using VehicleKind = Id<struct VehicleKindTag>;

/// In metres and seconds.
struct VehicleType {
  std::string_view name;
  /// The kind of smart object whose model is drawn.
  std::string_view object_kind;
  /// Decides the roads that the type may use, and whether it counts as a car, a bicycle or a bus.
  TravelMode travel_mode = TravelMode::car;
  /// The type's weight among the random trips of its travel mode.
  std::uint32_t share = 0;
  float length = 0;
  float width = 0;
  float top_speed = infinity;
  // The parameters of the intelligent driver model.
  float acceleration = 0;
  float comfortable_braking = 0;
  float time_gap = 0;
  float standing_gap = 0;
  /// A driver overtakes a vehicle of a lower rank whatever its speed.
  int overtaking_rank = 0;
  /// Starts in the kerb lane and never changes lanes. No other lane admits TravelMode::bicycle.
  bool keeps_to_kerb = false;
  bool prefers_cycleways = false;
  /// Runs on a bus line instead of making random trips. The lines use the first such type.
  bool follows_timetable = false;

  Vec2 half_size() const { return {length / 2, width / 2}; }
};

// clang-format off
inline constexpr std::array vehicle_types{
    VehicleType{.name = "bicycle", .object_kind = "bicycle", .travel_mode = TravelMode::bicycle,
                .share = 100, .length = 1.8F, .width = 0.6F, .top_speed = 18 / 3.6F,
                .acceleration = 1, .comfortable_braking = 1.5F, .time_gap = 1, .standing_gap = 1.2F,
                .overtaking_rank = 0, .keeps_to_kerb = true, .prefers_cycleways = true},
    VehicleType{.name = "car", .object_kind = "car", .travel_mode = TravelMode::car,
                .share = 100, .length = 4.4F, .width = 1.8F,
                .acceleration = 1.8F, .comfortable_braking = 2, .time_gap = 1.2F, .standing_gap = 2,
                .overtaking_rank = 1},
    VehicleType{.name = "bus", .object_kind = "bus", .travel_mode = TravelMode::bus,
                .length = 12, .width = 2.5F, .top_speed = 80 / 3.6F,
                .acceleration = 1.1F, .comfortable_braking = 1.4F, .time_gap = 1.5F,
                .standing_gap = 2.5F, .overtaking_rank = 2, .follows_timetable = true}};
// clang-format on

inline constexpr IdRange<VehicleKind> vehicle_kinds{vehicle_types.size()};

constexpr const VehicleType& vehicle_type_of(VehicleKind kind) {
  return vehicle_types[kind.value];
}

/// The distance between the centres of two vehicles that are bumper to bumper.
constexpr float bumper_distance(VehicleKind a, VehicleKind b) {
  return (vehicle_type_of(a).length + vehicle_type_of(b).length) / 2;
}

/// The distance between the centres of two vehicles that stand in a queue.
constexpr float queue_spacing(VehicleKind follower, VehicleKind leader) {
  return bumper_distance(follower, leader) + vehicle_type_of(follower).standing_gap;
}

/// The hardest that a driver brakes for a light or a crossing, in metres a second squared.
inline constexpr float firm_braking = 3.5F;

/// The first row in which `column` has that value.
template <class Value>
consteval VehicleKind vehicle_kind_with(Value VehicleType::* column, const auto& value) {
  return VehicleKind::at(std::ranges::find(vehicle_types, value, column) - vehicle_types.begin());
}

/// For a kind that comes from a message. A later release may send unknown ones, which pass as cars.
constexpr VehicleKind known_vehicle_kind(int row) {
  const VehicleKind kind = VehicleKind::at(row);
  return kind.value < vehicle_kinds.count ? kind : vehicle_kind_with(&VehicleType::name, "car");
}

}  // namespace throng::city
