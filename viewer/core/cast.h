#pragma once

#include "viewer/core/snapshot.h"

namespace throng::viewer {

/// What carries over from one picture of somebody to the next.
struct Motion {
  /// In radians, a full turn for two steps.
  float stride = 0;
  /// The pose that they are in or are leaving, and how far they are in it, from 0 to 1.
  float posed = 0;
  Pose pose = Pose::standing;
  /// A head turns more slowly than a gaze does.
  float neck = 0;
  /// The picture that they were last in.
  std::uint32_t seen_in = 0;
};

/// Somebody as they are to be drawn.
struct Actor : Figure {
  Motion motion;
  /// In metres, when standing.
  float height = 0;

  Vec3 crown() const;
};

/// The people of a moment, between their frames.
class Cast {
 public:
  /// Takes those who stand between two heights, and one person wherever they stand.
  void update(const Moment& moment, float low, float high, PersonId kept = {});

  /// In order of id.
  const std::vector<Actor>& actors() const { return actors_; }
  /// Null if they are not among them.
  const Actor* find(PersonId id) const;

 private:
  Motion move(const Figure& figure, float height, float seconds);

  std::vector<Actor> actors_;
  Table<PersonId, Motion> motions_;
  std::uint32_t picture_ = 1;
  double tick_ = 0;
};

/// In metres. Faster people take longer steps, as well as more.
float step_length(float speed, float height);

}  // namespace throng::viewer
