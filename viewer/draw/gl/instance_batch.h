#pragma once

#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

/// Draws many instances of one mesh in one call. Each instance has its own bone matrices and
/// colours, laid out as its vertex shader describes.
class InstanceBatch {
 public:
  using Texel = osg::Vec4f;
  static constexpr int texels_per_bone = 3;

  InstanceBatch(const Mesh& mesh, int texels_per_instance, osg::StateSet* state);

  osg::Node* node() const { return geometry_; }

  void clear() { texels_->clear(); }
  void add(std::span<const Texel> texels) {
    texels_->insert(texels_->end(), texels.begin(), texels.end());
  }
  std::size_t size() const { return texels_->size() / texels_per_instance_; }
  /// Uploads the instances. Call after the last `add`.
  void commit();

  static void put_bone(const osg::Matrixf& bone, Texel* first);

 private:
  int texels_per_instance_;
  osg::ref_ptr<osg::Geometry> geometry_;
  osg::ref_ptr<osg::Vec4Array> texels_ = new osg::Vec4Array;
};

}  // namespace throng::viewer
