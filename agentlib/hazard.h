// What people and vehicles know of each other.
#pragma once

#include "base/id.h"
#include "base/oblong.h"
#include "base/position.h"

namespace throng::agentlib {

/// Ground that traffic has, or is about to have. It holds for one tick.
struct Hazard {
  enum class Kind : std::uint8_t {
    /// Nobody can step into it.
    vehicle,
    /// A vehicle is coming through along its axis.
    path,
    /// Nobody begins to cross it, along its axis.
    crossing,
  };

  /// How near somebody's centre can come to a vehicle.
  static constexpr float body_clearance = 0.22F;
  /// From how far outside it people take notice.
  static constexpr float range = 2;
  /// Whatever is this much higher or lower is on another road.
  static constexpr float headroom = 2;

  Kind kind = Kind::vehicle;
  Oblong area;
  float z = 0;
  float speed = 0;
  /// It has stood for long enough that people walk round it.
  bool has_stopped = false;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.area, self.z, self.speed, self.has_stopped);
  }
};

/// Somebody as a driver sees them.
struct Passer {
  /// The position, in a list that was asked about, of the box that they are in.
  std::uint32_t box = 0;
  PersonId id;
  Vec2 position;
  float z = 0;
  Vec2 aim;
  bool is_walking = false;

  static auto fields(auto& self) {
    return std::tie(self.box, self.id, self.position, self.z, self.aim, self.is_walking);
  }
};

/// What an object at a crossing shows to vehicles.
struct Signal {
  enum class Aspect : std::uint8_t { go, amber, stop };

  /// From kerb to kerb along its axis.
  Oblong area;
  Level level = ground_level;
  Aspect aspect = Aspect::stop;
  bool lets_people_cross = false;

  static auto fields(auto& self) {
    return std::tie(self.area, self.level, self.aspect, self.lets_people_cross);
  }
};

}  // namespace throng::agentlib
