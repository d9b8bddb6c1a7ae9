// The data that pedestrians and vehicles exchange.
#pragma once

#include "base/id.h"
#include "base/oriented_box.h"
#include "base/position.h"

namespace throng::agentlib {

/// An area that traffic occupies or is about to occupy. A hazard is valid for one tick.
struct Hazard {
  enum class Kind : std::uint8_t {
    /// A vehicle's footprint, which nobody can enter.
    vehicle,
    /// The ground that a vehicle is about to drive over, along the area's axis.
    path,
    /// A closed crossing. Nobody may start to cross it along the area's axis.
    crossing,
  };

  /// The minimum distance between a body's centre and a vehicle, in metres.
  static constexpr float body_clearance = 0.22F;
  /// People react to a hazard within this many metres of its area.
  static constexpr float range = 2;
  /// A hazard that is this many metres higher or lower is on another road, and is ignored.
  static constexpr float max_height_difference = 2;

  Kind kind = Kind::vehicle;
  OrientedBox area;
  float z = 0;
  float speed = 0;
  /// Whether the vehicle has stood still for long enough that people walk around it.
  bool has_stopped = false;

  THRONG_FIELDS(kind, area, z, speed, has_stopped);
};

/// A pedestrian as a driver sees them.
struct NearbyPedestrian {
  /// The index of the query box that contains the pedestrian.
  std::uint32_t box = 0;
  PersonId id;
  Vec2 position;
  float z = 0;
  Vec2 aim;
  bool is_walking = false;

  THRONG_FIELDS(box, id, position, z, aim, is_walking);
};

/// The signal that an object at a crossing shows to vehicles.
struct CrossingSignal {
  enum class Aspect : std::uint8_t { go, amber, stop };

  /// The crossing. Its axis runs from kerb to kerb.
  OrientedBox area;
  Level level = ground_level;
  Aspect aspect = Aspect::stop;
  bool lets_people_cross = false;

  THRONG_FIELDS(area, level, aspect, lets_people_cross);
};

}  // namespace throng::agentlib
