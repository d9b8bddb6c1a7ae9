#pragma once

#include "agentlib/fields/travel_field.h"
#include "city/model/routes/profile.h"

namespace throng::agentlib {

/// A person whom a field has to reckon with.
struct FieldPedestrian {
  PersonId id;
  Position position;
  /// A unit vector, or zero for a person who stands and is not waiting to go on.
  Vec2 course;
  Vec2 velocity;
  /// From 0 at the desired speed to 1 at a standstill.
  float slowdown = 0;
  /// Whether the person is to follow the field. Others count only if they go the same way.
  bool is_user = false;
};

/// Everything that a field depends on, apart from the city and its objects.
struct FieldRequest {
  std::vector<TravelField::Target> targets;
  city::Profile profile;
  /// In order of id.
  std::vector<FieldPedestrian> pedestrians;
  /// The field that this one replaces, if any.
  const TravelField* previous = nullptr;
  /// Ways longer than this many metres are ignored.
  float max_walk = 0;
  /// The field covers at most this many cells, and may therefore not reach all its users.
  std::size_t max_cells = 0;
};

}  // namespace throng::agentlib
