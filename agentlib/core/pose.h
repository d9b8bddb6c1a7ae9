#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.h"
#include "base/id.h"
#include "base/time.h"

namespace throng::agentlib {

/// What a person does with their body while keeping a spot.
enum class Pose : std::uint8_t { standing, sitting, applauding, talking, seated, playing };
/// `sitting` is on the ground, while `seated` is on an object.
inline constexpr std::array<std::string_view, 6> pose_names{"standing", "sitting", "applauding",
                                                            "talking",  "seated",  "playing"};

/// A keyframe animation from a user's file.
struct Clip {
  /// The first channel moves the whole body, in metres forwards and to the left. The others rotate
  /// joints, in degrees of pitch, yaw and roll.
  static constexpr std::array<std::string_view, 11> channels{
      "step",        "spine",    "neck",      "left_shoulder", "left_elbow", "right_shoulder",
      "right_elbow", "left_hip", "left_knee", "right_hip",     "right_knee"};
  static constexpr std::size_t step_channel = 0;

  using Value = std::array<float, 3>;

  struct Key {
    float seconds = 0;
    Value value{};

    THRONG_FIELDS(seconds, value);
  };

  std::string name;
  bool loops = false;
  /// One list for each channel, sorted by time.
  std::array<std::vector<Key>, channels.size()> keys;

  /// The clip's duration, which is the time of its last key.
  float seconds() const;
  /// Interpolates linearly between keys. A channel without keys gives zero.
  Value sample(std::size_t channel, Tick since_start) const;

  THRONG_FIELDS(name, loops, keys);
};

using ClipId = Id<struct ClipTag>;
using Clips = Table<ClipId, Clip>;

struct Stance {
  Pose pose = Pose::standing;
  /// The clip for Pose::playing.
  ClipId clip;
  /// A unit direction, or zero to keep the current facing.
  Vec2 facing;
  /// The tick at which the stance began. It is `never` until the person reaches the spot.
  Tick since = never;

  THRONG_FIELDS(pose, clip, facing, since);
};

}  // namespace throng::agentlib
