#pragma once

#include <osg/BoundingSphere>

#include "viewer/core/snapshot.h"

namespace throng::viewer {

/// Where the objects, their parts and their messages are at a moment, between their frames.
class Staging {
 public:
  explicit Staging(const Moment& moment);

  const Fixtures& fixtures() const { return fixtures_; }
  /// Null while it is at rest.
  const Snapshot::MovedObject* news_of(ObjectId id) const { return news_in(before_, id); }
  const std::string& state_of(ObjectId id) const;

  /// From its own axes to the city's.
  osg::Matrixf matrix_of(ObjectId id) const;
  /// In its object's axes.
  PartState state_of(ObjectId id, std::uint32_t part) const;
  /// Round all of it.
  osg::BoundingSpheref bounds_of(ObjectId id) const;
  /// Over which it speaks.
  Vec3 top_of(ObjectId id) const;

  /// What stands for it in the abstract view.
  osg::BoundingSpheref bubble_of(ObjectId id) const;
  /// On the object itself, or else on its bubble. Without a port, it is the middle.
  Vec3 port_of(ObjectId id, std::optional<std::uint32_t> port, bool is_abstract) const;
  /// A message flies in an arc. Nothing if its receiver has gone.
  std::optional<Vec3> position_of(const Parcel& parcel, bool is_abstract) const;

  /// The nearest that the ray meets within `reach`, and below a height.
  ObjectId object_on(const Ray& ray, float reach, float high, bool is_abstract) const;

 private:
  static const Snapshot::MovedObject* news_in(const Snapshot& snapshot, ObjectId id);
  std::optional<float> entry_into(ObjectId id, const Ray& ray) const;

  const Snapshot& before_;
  /// The same as `before_` if the fixtures change in between.
  const Snapshot& after_;
  const Fixtures& fixtures_;
  float share_;
  double tick_;
};

/// The point that far along the arc on which messages fly, from 0 to 1.
Vec3 along_the_arc(const Vec3& from, const Vec3& to, float share);

}  // namespace throng::viewer
