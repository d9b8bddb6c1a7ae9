#pragma once

// Route following. Every so often a person looks at their route and chooses a point to walk
// towards; in between, the kernel alone moves them.

#include "agentlib/bodies.h"
#include "agentlib/person.h"
#include "base/random.h"
#include "city/model/atlas.h"

namespace throng::agentlib {

enum class Progress : std::uint8_t {
  under_way,
  /// Is in the place where the route ends.
  arrived,
  /// Is on the doorstep where the route ends.
  at_door,
  /// Has not gained on the route for some time, and could do with a new one.
  lost,
};

struct Steering {
  Vec2 aim;
  float pace = 0;
  /// How long this holds good.
  Tick ticks = 1;
  Progress progress = Progress::under_way;
  /// Set if they have stepped over to another level.
  std::optional<Level> level;
};

/// What a person can see and know while steering. None of it changes during that phase.
struct Surroundings {
  const city::Atlas& atlas;
  const Bodies& bodies;
  Seed seed = 0;
  Tick tick = 0;
};

/// Puts a person at the start of their route.
void begin_route(Person& person, Tick tick);

/// Changes nothing but `person`, so it can run for many people at once.
Steering steer(Person& person, const Party& party, const Body& body, const Surroundings& around);

}  // namespace throng::agentlib
