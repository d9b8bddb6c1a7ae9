#pragma once

#include <osg/BoundingSphere>

#include "viewer/core/frame/snapshot.h"

namespace throng::viewer {

/// The positions of objects, their parts and their messages, interpolated between two frames.
class InterpolatedObjects {
 public:
  explicit InterpolatedObjects(const PlaybackState& playback);

  const Fixtures& fixtures() const { return fixtures_; }
  /// Returns null while the object is at rest.
  const Snapshot::MovedObject* moved_state_of(ObjectId id) const { return find_moved(before_, id); }
  const std::string& state_of(ObjectId id) const;

  /// The transform from the object's local space to the world.
  osg::Matrixf matrix_of(ObjectId id) const;
  /// The part's placement is in the object's local space.
  PartState state_of(ObjectId id, std::uint32_t part) const;
  osg::BoundingSpheref bounds_of(ObjectId id) const;
  /// The point above which the object's speech balloon is drawn.
  Vec3 top_of(ObjectId id) const;

  /// The sphere that represents the object in the wiring overlay, or abstract view.
  osg::BoundingSpheref wiring_sphere_of(ObjectId id) const;
  /// Returns a port's position on the object, or on its sphere, or for nullopt the centre.
  Vec3 port_position(ObjectId id, std::optional<std::uint32_t> port, bool in_wiring_overlay) const;
  /// A message travels along an arc. Returns nullopt if its receiver no longer exists.
  std::optional<Vec3> position_of(const ObjectMessage& message, bool in_wiring_overlay) const;

  /// Returns the nearest object that the ray hits within `range`, of those that stand below `high`.
  ObjectId pick_object(const Ray& ray, float range, float high, bool in_wiring_overlay) const;

 private:
  static const Snapshot::MovedObject* find_moved(const Snapshot& snapshot, ObjectId id);
  std::optional<float> intersect(ObjectId id, const Ray& ray) const;

  const Snapshot& before_;
  /// Refers to `before_` if the fixtures change between the two frames.
  const Snapshot& after_;
  const Fixtures& fixtures_;
  float fraction_;
  double tick_;
};

/// Returns a point on the arc along which messages travel. `fraction` runs from 0 to 1.
Vec3 point_on_message_arc(const Vec3& from, const Vec3& to, float fraction);

}  // namespace throng::viewer
