#pragma once

#include <osg/BoundingSphere>

#include "viewer/core/snapshot.h"

namespace throng::viewer {

/// The positions of objects, their parts and their messages, interpolated between two frames.
class Staging {
 public:
  explicit Staging(const Moment& moment);

  const Fixtures& fixtures() const { return fixtures_; }
  /// Returns null while the object is at rest.
  const Snapshot::MovedObject* news_of(ObjectId id) const { return news_in(before_, id); }
  const std::string& state_of(ObjectId id) const;

  /// The transform from the object's local space to the world.
  osg::Matrixf matrix_of(ObjectId id) const;
  /// The part's placement is in the object's local space.
  PartState state_of(ObjectId id, std::uint32_t part) const;
  osg::BoundingSpheref bounds_of(ObjectId id) const;
  /// The point above which the object's speech balloon is drawn.
  Vec3 top_of(ObjectId id) const;

  /// The sphere that represents the object in the wiring overlay, or abstract view.
  osg::BoundingSpheref bubble_of(ObjectId id) const;
  /// Returns a port's position on the object, or on its sphere, or for nullopt the centre.
  Vec3 port_of(ObjectId id, std::optional<std::uint32_t> port, bool is_abstract) const;
  /// A message travels along an arc. Returns nullopt if its receiver no longer exists.
  std::optional<Vec3> position_of(const Parcel& parcel, bool is_abstract) const;

  /// Returns the nearest object that the ray hits within `range`, of those that stand below `high`.
  ObjectId object_on(const Ray& ray, float reach, float high, bool is_abstract) const;

 private:
  static const Snapshot::MovedObject* news_in(const Snapshot& snapshot, ObjectId id);
  std::optional<float> entry_into(ObjectId id, const Ray& ray) const;

  const Snapshot& before_;
  /// Refers to `before_` if the fixtures change between the two frames.
  const Snapshot& after_;
  const Fixtures& fixtures_;
  float share_;
  double tick_;
};

/// Returns a point on the arc along which messages travel. `fraction` runs from 0 to 1.
Vec3 along_the_arc(const Vec3& from, const Vec3& to, float share);

}  // namespace throng::viewer
