#pragma once

#include "viewer/core/snapshot.h"

namespace throng::viewer {

/// A person's animation state, which is carried from one render to the next.
struct Motion {
  /// In radians. One full cycle is two steps.
  float stride = 0;
  /// How far the body is blended into `pose`, from 0 to 1. `pose` is kept while it blends out.
  float posed = 0;
  Pose pose = Pose::standing;
  /// In radians from the heading. The head follows the gaze with a lag.
  float neck = 0;
  /// The number of the last render that included this person.
  std::uint32_t seen_in = 0;
};

/// A person's interpolated state and animation, ready to be drawn.
struct Actor : Figure {
  Motion motion;
  /// Standing height in metres.
  float height = 0;

  Vec3 crown() const;
};

/// The people to draw, interpolated between two frames.
class Cast {
 public:
  /// Includes the people whose feet are between `low` and `high`, and `pinned` at any height.
  void update(const Moment& moment, float low, float high, PersonId kept = {});

  /// Sorted by id.
  const std::vector<Actor>& actors() const { return actors_; }
  /// Returns null if the person is not included.
  const Actor* find(PersonId id) const;

 private:
  Motion move(const Figure& figure, float height, float seconds);

  std::vector<Actor> actors_;
  Table<PersonId, Motion> motions_;
  std::uint32_t picture_ = 1;
  double tick_ = 0;
};

/// In metres. Faster people take longer steps as well as more of them.
float step_length(float speed, float height);

}  // namespace throng::viewer
