#pragma once

#include <osg/BoundingSphere>

#include "viewer/core/frame/snapshot.h"

namespace throng::viewer {

/// The positions of objects, their parts and their messages, interpolated between two frames.
class InterpolatedObjects {
 public:
  InterpolatedObjects(const PlaybackState& playback, bool in_wiring_overlay);

  const Fixtures& fixtures() const { return fixtures_; }
  bool contains(ObjectId id) const { return fixtures_.objects.contains(id); }
  const Fixtures::Object& operator[](ObjectId id) const { return fixtures_.objects.at(id); }
  /// Returns null while the object is at rest.
  const Snapshot::MovedObject* moved_state_of(ObjectId id) const {
    return find_in(before_.moved, id);
  }
  const std::string& state_of(ObjectId id) const {
    return moved_state_of(id) != nullptr ? moved_state_of(id)->state : (*this)[id].state_at_rest;
  }
  /// Returns null unless one of the object's rules is firing.
  const Fixtures::Rule* firing_rule_of(ObjectId id) const;

  /// The transform from the object's local space to the world.
  osg::Matrixf matrix_of(ObjectId id) const;
  /// The part's placement is in the object's local space.
  PartState state_of(ObjectId id, std::uint32_t part) const;
  osg::BoundingSpheref bounds_of(ObjectId id) const;
  /// The point above which the object's speech balloon is drawn.
  Vec3 top_of(ObjectId id) const;

  bool is_sphere(const Fixtures::Object& any) const {
    return in_wiring_overlay_ && !any.ports.empty();
  }
  /// The sphere that represents the object in the wiring overlay, or abstract view.
  osg::BoundingSpheref wiring_sphere_of(ObjectId id) const;
  /// Returns a port's position on the object, or on its sphere, or for nullopt the centre.
  Vec3 port_position(ObjectId id, std::optional<std::uint32_t> port) const;
  /// Returns `steps + 1` points along the arc of a wire, or none if its receiver no longer exists.
  std::vector<Vec3> arc_of(ObjectId sender, const Fixtures::Wire& wire, int steps) const;
  /// A message travels along an arc. Returns nullopt if its receiver no longer exists.
  std::optional<Vec3> position_of(const ObjectMessage& message) const;

  /// Returns the nearest object that the ray hits within `range`, of those that stand below `high`.
  ObjectId pick_object(const Ray& ray, float range, float high) const;

 private:
  std::optional<float> intersect(ObjectId id, const Ray& ray) const;

  const Snapshot& before_;
  /// Refers to `before_` if the fixtures change between the two frames.
  const Snapshot& after_;
  const Fixtures& fixtures_;
  float fraction_;
  double tick_;
  bool in_wiring_overlay_;
};

}  // namespace throng::viewer
