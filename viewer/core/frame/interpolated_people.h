#pragma once

#include "viewer/core/frame/snapshot.h"

namespace throng::viewer {

/// A person's animation state, which is carried from one render to the next.
struct AnimationState {
  /// In radians. One full cycle is two steps.
  float stride_phase = 0;
  /// How far the body is blended into `pose`, from 0 to 1. `pose` is kept while it blends out.
  float pose_blend = 0;
  Pose pose = Pose::standing;
  /// In radians from the heading. The head follows the gaze with a lag.
  float head_yaw = 0;
};

/// A person's interpolated state and animation, ready to be drawn.
struct InterpolatedPerson : PersonSnapshot {
  AnimationState animation;
  /// Standing height in metres.
  float height = 0;

  Vec3 head_top() const;
};

/// The people to draw, interpolated between two frames.
class InterpolatedPeople {
 public:
  /// Includes the people whose feet are between `low` and `high`, and `pinned` at any height.
  void update(const PlaybackState& playback, float low, float high, PersonId pinned = {});

  /// Sorted by id.
  const std::vector<InterpolatedPerson>& all() const { return people_; }
  /// Returns null if the person is not included.
  const InterpolatedPerson* find(PersonId id) const {
    return find_sorted(people_, &PersonSnapshot::id, id);
  }

 private:
  std::vector<InterpolatedPerson> people_;
  /// The last render's people, whose animations go on.
  std::vector<InterpolatedPerson> previous_;
  double tick_ = 0;
};

/// In metres. Faster people take longer steps as well as more of them.
float step_length(float speed, float height);

}  // namespace throng::viewer
