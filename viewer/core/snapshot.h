#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/id.h"
#include "base/shape.h"
#include "base/time.h"
#include "city/model/overlay.h"
#include "viewer/core/colour.h"
#include "viewer/core/space.h"

namespace throng::proto {
class Fixtures;
class Frame;
}  // namespace throng::proto

namespace throng::viewer {

// These two are as in proto::Frame.
enum class Pose : std::uint8_t { standing, sitting, applauding, talking, reaching, playing };
enum class Physique : std::uint8_t { adult, child, senior, wheelchair };

inline constexpr std::array pose_names{"standing", "sitting",  "applauding",
                                       "talking",  "reaching", "playing"};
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

struct Placement {
  Vec3 middle;
  float heading = 0;
};

struct Fixtures {
  struct Part {
    Placement at_rest;
    Vec3 size;
    Rgb colour = 0;
  };
  struct Object {
    std::string name;
    std::string kind;
    std::string state_at_rest;
    Position position;
    std::vector<Part> parts;
  };

  std::map<ObjectId, Object> objects;
  std::vector<city::Alteration> alterations;
};

/// The world at one tick, or the part of it that was asked for.
struct Snapshot {
  struct MovedObject {
    std::string state;
    std::vector<Placement> parts;
  };

  Tick tick = 0;
  /// In order of id.
  std::vector<Figure> people;
  /// Beyond the foreground, each figure stands for this many.
  std::uint32_t thinning = 1;
  Box foreground;
  std::map<PersonId, Posture> postures;
  std::map<PersonId, std::vector<Vec3>> routes;
  std::map<ObjectId, MovedObject> moved;
  std::shared_ptr<const Fixtures> fixtures = std::make_shared<Fixtures>();

  /// Null if they are not in it.
  const Figure* find(PersonId id) const;
  Placement placement_of(ObjectId object, std::size_t part) const;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// Throws InputError if its columns are not all of one length.
Snapshot read_frame(const proto::Frame& frame);
std::shared_ptr<const Fixtures> read_fixtures(const proto::Fixtures& wire);

/// A time between two snapshots.
struct Moment {
  SnapshotPtr before = std::make_shared<Snapshot>();
  SnapshotPtr after = before;
  double tick = 0;

  /// From 0 to 1. It stays 0 if they are so far apart that a straight line would mislead.
  float share() const;
};

}  // namespace throng::viewer
