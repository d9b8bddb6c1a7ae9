#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.h"
#include "base/id.h"
#include "base/time.h"

namespace throng::agentlib {

/// What somebody does with their body while they keep their spot.
enum class Pose : std::uint8_t { standing, sitting, applauding, talking, seated, playing };
/// One is sitting on the ground, and seated on something.
inline constexpr std::array<std::string_view, 6> pose_names{"standing", "sitting", "applauding",
                                                            "talking",  "seated",  "playing"};

/// Keyframes from a user's file.
struct Clip {
  /// What a clip can move. The first is the whole body, by metres forwards and to the left. The
  /// others are joints, by degrees of pitch, yaw and roll.
  static constexpr std::array<std::string_view, 11> channels{
      "step",        "spine",    "neck",      "left_shoulder", "left_elbow", "right_shoulder",
      "right_elbow", "left_hip", "left_knee", "right_hip",     "right_knee"};
  static constexpr std::size_t step_channel = 0;

  using Value = std::array<float, 3>;

  struct Key {
    float seconds = 0;
    Value value{};

    static auto fields(auto& self) { return std::tie(self.seconds, self.value); }
  };

  std::string name;
  bool loops = false;
  /// By channel, each in order of time.
  std::array<std::vector<Key>, channels.size()> keys;

  /// That of its last key.
  float seconds() const;
  /// On a straight line between the keys around that moment. A channel without keys is zero.
  Value sample(std::size_t channel, Tick since_start) const;

  static auto fields(auto& self) { return std::tie(self.name, self.loops, self.keys); }
};

using ClipId = Id<struct ClipTag>;
using Clips = Table<ClipId, Clip>;

struct Stance {
  Pose pose = Pose::standing;
  /// For `playing`.
  ClipId clip;
  /// A unit direction, or zero to stay turned as they are.
  Vec2 facing;
  /// When they took it up; `never` until they have reached their spot.
  Tick since = never;

  static auto fields(auto& self) { return std::tie(self.pose, self.clip, self.facing, self.since); }
};

}  // namespace throng::agentlib
