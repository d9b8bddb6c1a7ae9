#pragma once

#include <string>
#include <vector>

#include "base/random.h"
#include "base/shape.h"

namespace throng::tests {

/// A hall that walls at random angles divide into convex rooms, with pillars, doors from 0.5 m
/// wide, and up to three exits. Every part of it has a way to every exit.
struct RandomFloor {
  Shape walkable;
  /// The thresholds of the doors and the exits.
  std::vector<Segment> doors;
  /// The floor with enough people for queues. In half of the floors, some must take the first exit,
  /// and so cross or oppose the others.
  std::string scenario;
};

RandomFloor random_floor(Seed seed);

}  // namespace throng::tests
