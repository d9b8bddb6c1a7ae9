#pragma once

#include "viewer/core/session.h"
#include "viewer/core/staging.h"
#include "viewer/draw/instances.h"

namespace throng::viewer {

/// Draws the objects, their messages and the vehicles. In the abstract view, those that have ports
/// are spheres.
class ObjectDrawing {
 public:
  NodePtr node() const { return root_; }
  void update(const Session& session);

 private:
  /// Parts that have all this in common are drawn in one call.
  struct Sort {
    Fixtures::Shape shape = Fixtures::Shape::box;
    std::string mesh, texture;
    bool is_transparent = false;
    bool is_large = false;
    bool is_shadow = false;

    friend auto operator<=>(const Sort&, const Sort&) = default;
  };

  void add_object(ObjectId id, const Staging& staging, const Session& session);
  void add_vehicle(const Vehicle& vehicle, const Fixtures& fixtures);
  void add_parcel(const Parcel& parcel, const Staging& staging);
  /// `ground` is the height on which its shadow falls.
  void add_part(const Fixtures::Part& part, const PartState& state, const osg::Matrixf& whole,
                const Fixtures& fixtures, std::optional<float> ground = std::nullopt);
  Instances& batch_for(const Sort& sort, const Fixtures& fixtures);
  /// A file can be edited while the run goes on, and keep its name.
  void drop_batches_with_files();

  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  std::map<Sort, Instances> batches_;
  /// Those that the batches' meshes and pictures are from.
  std::shared_ptr<const Fixtures> fixtures_;
  Vec3 eye_;
  float focal_length_ = 1;
};

}  // namespace throng::viewer
