#pragma once

#include "city/model/road_graphs.h"

namespace throng::traffic {

using city::TravelMode;
using city::TravelModes;

inline constexpr std::array vehicle_kinds{TravelMode::bicycle, TravelMode::car, TravelMode::bus};

constexpr std::size_t index_of(TravelMode kind) {
  return static_cast<std::size_t>(kind) - 1;
}

/// A vehicle kind's size and intelligent driver model parameters, in metres and seconds.
struct VehicleType {
  float length = 0;
  float width = 0;
  float acceleration = 0;
  float comfortable_braking = 0;
  float time_gap = 0;
  float standing_gap = 0;

  Vec2 half_size() const { return {length / 2, width / 2}; }
};

inline constexpr std::array vehicle_types{VehicleType{1.8F, 0.6F, 1.0F, 1.5F, 1.0F, 1.2F},
                                          VehicleType{4.4F, 1.8F, 1.8F, 2.0F, 1.2F, 2.0F},
                                          VehicleType{12.0F, 2.5F, 1.1F, 1.4F, 1.5F, 2.5F}};

constexpr const VehicleType& vehicle_type_of(TravelMode kind) {
  return vehicle_types[index_of(kind)];
}

/// The distance between the centres of two vehicles that are bumper to bumper.
constexpr float bumper_distance(TravelMode a, TravelMode b) {
  return (vehicle_type_of(a).length + vehicle_type_of(b).length) / 2;
}

/// The distance between the centres of two vehicles that stand in a queue.
constexpr float queue_spacing(TravelMode follower, TravelMode leader) {
  return bumper_distance(follower, leader) + vehicle_type_of(follower).standing_gap;
}

/// The hardest that a driver brakes for a light or a crossing, in metres a second squared.
inline constexpr float firm_braking = 3.5F;

}  // namespace throng::traffic
