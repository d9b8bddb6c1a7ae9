#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/id.h"
#include "base/shape.h"
#include "base/time.h"
#include "viewer/core/colour.h"
#include "viewer/core/fixtures.h"
#include "viewer/core/space.h"

namespace throng::proto {

class Frame;
class Mind;
}  // namespace throng::proto

namespace throng::viewer {

// These two are as in proto::Frame.
enum class Pose : std::uint8_t { standing, sitting, applauding, talking, seated, playing };
enum class Physique : std::uint8_t { adult, child, senior, wheelchair };

inline constexpr std::array pose_names{"standing", "sitting", "applauding",
                                       "talking",  "seated",  "playing"};
inline constexpr std::array physique_names{"adult", "child", "senior", "wheelchair"};

/// Pitch, yaw and roll in radians, for the joints of proto::Frame::Posture.
using Posture = std::array<Vec3, 10>;

/// Somebody as a frame shows them.
struct Figure {
  PersonId id;
  GroupId group;
  PlaceId goal;
  Vec3 feet;
  Level level = ground_level;
  Vec2 velocity;
  float heading = 0;
  /// From the heading.
  float gaze = 0;
  bool wants_to_walk = false;
  Pose pose = Pose::standing;
  Physique physique = Physique::adult;
};

/// The arm of somebody who reaches for something, as in proto::Frame::Reach. Angles are in radians.
struct Reach {
  enum class Hand : std::uint8_t { flat, point, grasp };

  bool is_left = false;
  Hand hand = Hand::flat;
  float share = 0;
  float lean = 0;
  Vec3 shoulder;
  float elbow = 0;
};

struct Vehicle {
  std::uint32_t number = 0;
  /// A position in the fixtures' `vehicle_models`.
  std::uint32_t look = 0;
  /// On the ground under its centre.
  Vec3 position;
  float heading = 0;
  /// Set for a bus.
  ObjectId object;

  osg::Matrixf matrix() const {
    return osg::Matrixf::rotate(heading, Vec3(0, 0, 1)) * osg::Matrixf::translate(position);
  }
};

/// A message between objects.
struct Parcel {
  std::string text;
  std::optional<std::uint32_t> model;
  ObjectId sender;
  std::optional<std::uint32_t> sender_port;
  ObjectId receiver;
  std::uint32_t receiver_port = 0;
  Tick sent_at = 0;
  Tick arrives_at = 0;
};

struct Sound {
  ObjectId object;
  Tick tick = 0;
  /// One of the fixtures' files, or else it is a tone.
  std::string file;
  float hertz = 0;
  float seconds = 0;
};

/// The world at one tick, or the part of it that was asked for.
struct Snapshot {
  struct MovedObject {
    std::string state, speech;
    std::optional<Placement> placement;
    /// By their positions in its model.
    std::map<std::uint32_t, PartState> parts;
    /// The one that is firing, and its action in hand.
    std::optional<std::uint32_t> rule;
    std::uint32_t action = 0;
  };

  struct Balloon {
    std::string text;
    bool is_speech = false;
  };

  Tick tick = 0;
  /// In order of id.
  std::vector<Figure> people;
  /// Beyond the foreground, each figure stands for this many.
  std::uint32_t thinning = 1;
  Box foreground;
  std::map<PersonId, Posture> postures;
  std::map<PersonId, std::vector<Vec3>> routes;
  std::map<PersonId, Reach> reaches;
  std::map<PersonId, Balloon> balloons;
  std::map<ObjectId, MovedObject> moved;
  /// In order of number.
  std::vector<Vehicle> vehicles;
  std::vector<Parcel> parcels;
  std::vector<Sound> sounds;
  std::shared_ptr<const Fixtures> fixtures = std::make_shared<Fixtures>();

  /// Null if they are not in it.
  const Figure* find(PersonId id) const;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// Throws InputError if its columns are not all of one length.
Snapshot read_frame(const proto::Frame& frame);

/// A time between two snapshots.
struct Moment {
  SnapshotPtr before = std::make_shared<Snapshot>();
  SnapshotPtr after = before;
  double tick = 0;

  /// From 0 to 1. It stays 0 if they are so far apart that a straight line would mislead.
  float share() const;
  /// Those of the nearer frame, between their two places.
  std::vector<Vehicle> vehicles() const;
  /// Its share is 0 for somebody who is not reaching.
  Reach reach_of(PersonId id) const;
};

}  // namespace throng::viewer
