#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// A call from a mind's script, whose arguments can name things in the world.
struct MindCall : script::Call {
  static constexpr double max_distance = 2 * max_coordinate;

  Index attribute(std::size_t index) const {
    return require_attribute(turn->blueprint.attributes, text(index));
  }
  float metres(std::size_t index, float fallback) const {
    return has(index) ? number(index, 0, max_distance) : fallback;
  }
  /// Returns no id unless the argument is a person.
  PersonId person(std::size_t index) const;
  /// Returns no id unless the argument is an object or an object's name.
  ObjectId object(std::size_t index) const;
  Position point(std::size_t index) const;
  /// Accepts a personal place, a place's kind or name, a building, or a point.
  Errand destination(std::size_t index) const;

  const MindTurn* turn = nullptr;
};

}  // namespace throng::mind
