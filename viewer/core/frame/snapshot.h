#pragma once

#include <array>
#include <memory>
#include <tuple>

#include "base/time.h"
#include "viewer/core/frame/fixtures.h"
#include "viewer/core/lookup.h"

namespace throng::viewer {

// Pose and Physique have the same values as in proto::Frame.
enum class Pose : std::uint8_t { standing, sitting, applauding, talking, seated, playing };
enum class Physique : std::uint8_t { adult, child, senior, wheelchair };

inline constexpr std::array pose_names{"standing", "sitting", "applauding",
                                       "talking",  "seated",  "playing"};
inline constexpr std::array physique_names{"adult", "child", "senior", "wheelchair"};

/// Pitch, yaw and roll in radians, for the joints of proto::Frame::Posture.
using Posture = std::array<Vec3, 10>;

/// One person in one frame.
struct PersonSnapshot {
  PersonId id;
  GroupId group;
  PlaceId goal;
  Vec3 feet;
  Level level = ground_level;
  Vec2 velocity;
  float heading = 0;
  /// In radians, relative to the heading.
  float gaze = 0;
  bool wants_to_walk = false;
  Pose pose = Pose::standing;
  Physique physique = Physique::adult;
};

/// The arm of a person who reaches for something, from proto::Frame::Reach. Angles are in radians.
struct Reach {
  enum class Hand : std::uint8_t { flat, point, grasp };

  bool is_left = false;
  Hand hand = Hand::flat;
  float fraction = 0;
  float lean = 0;
  Vec3 shoulder;
  float elbow = 0;
};

struct Vehicle {
  std::uint32_t number = 0;
  /// An index into Fixtures::vehicle_models.
  std::uint32_t model_index = 0;
  /// The point on the ground under the vehicle's centre.
  Vec3 position;
  float heading = 0;
  /// Set only for a bus, which is also a smart object.
  ObjectId object;
};

/// A message on its way from one object to another.
using ObjectMessage = proto::Frame::Parcel;
using Sound = proto::Frame::Sound;

/// A decoded frame: the world at one tick, or the part of it that was subscribed to.
struct Snapshot {
  struct MovedObject {
    std::string state, speech;
    std::optional<NodeTransform> transform;
    /// The parts that are not at rest, by their index in the object's model.
    std::map<std::uint32_t, PartState> parts;
    /// The indices of the rule that is firing and of its current action.
    std::optional<std::uint32_t> rule;
    std::uint32_t action = 0;
  };

  Tick tick = 0;
  /// Sorted by id.
  std::vector<PersonSnapshot> people;
  /// Outside the foreground, each listed person represents this many people.
  std::uint32_t thinning = 1;
  Box foreground;
  std::map<PersonId, Posture> postures;
  std::map<PersonId, std::vector<Vec3>> routes;
  std::map<PersonId, Reach> reaches;
  std::map<PersonId, proto::Frame::Balloon> balloons;
  std::map<ObjectId, MovedObject> moved;
  /// Sorted by number.
  std::vector<Vehicle> vehicles;
  std::vector<ObjectMessage> messages;
  std::vector<Sound> sounds;
  std::shared_ptr<const Fixtures> fixtures = std::make_shared<Fixtures>();

  /// Returns null if the person is not in this frame.
  const PersonSnapshot* find(PersonId id) const {
    return find_sorted(people, &PersonSnapshot::id, id);
  }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// Throws InputError if the frame's per-person arrays differ in length.
Snapshot decode_frame(const proto::Frame& frame);

/// A playback time, and the two snapshots between which it lies.
struct PlaybackState {
  SnapshotPtr before = std::make_shared<Snapshot>();
  SnapshotPtr after = before;
  double tick = 0;

  /// From 0 at `before` to 1 at `after`. Stays 0 if they are too far apart to interpolate.
  float fraction() const;
  /// The snapshot that is nearer in time, the other one, and the other one's weight in a blend.
  std::tuple<const Snapshot&, const Snapshot&, float> by_nearness() const {
    if (fraction() >= 0.5F) return {*after, *before, 1 - fraction()};
    return {*before, *after, fraction()};
  }
  /// The vehicles of the nearer frame, with interpolated positions and headings.
  std::vector<Vehicle> vehicles() const;
  /// The result's `fraction` is 0 if the person is not reaching.
  Reach reach_of(PersonId id) const;
};

}  // namespace throng::viewer
