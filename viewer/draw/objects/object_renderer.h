#pragma once

#include "viewer/core/session/session.h"
#include "viewer/draw/gl/instance_batch.h"

namespace throng::viewer {

/// Draws objects, their messages and vehicles. In the wiring overlay, objects that have ports are
/// drawn as spheres.
class ObjectRenderer {
 public:
  NodePtr node() const { return root_; }
  void update(const Session& session);

 private:
  /// Parts with equal keys are drawn in one call.
  struct BatchKey {
    Fixtures::Shape shape = Fixtures::Shape::box;
    std::string mesh, texture;
    bool is_transparent = false;
    bool is_large = false;
    bool is_shadow = false;

    friend auto operator<=>(const BatchKey&, const BatchKey&) = default;
  };

  void add_object(ObjectId id, const InterpolatedObjects& objects);
  void add_vehicle(const Vehicle& vehicle);
  /// `ground` is the height of the plane on which the part's shadow falls.
  void add_part(const Fixtures::Part& part, const PartState& state, const osg::Matrixf& to_world,
                std::optional<float> ground = std::nullopt);
  InstanceBatch& batch_for(const BatchKey& key);

  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  std::map<BatchKey, InstanceBatch> batches_;
  /// The fixtures of the frame being drawn, from which the batches' meshes and textures are made.
  std::shared_ptr<const Fixtures> fixtures_;
  Vec3 eye_;
  float focal_length_ = 1;
};

}  // namespace throng::viewer
