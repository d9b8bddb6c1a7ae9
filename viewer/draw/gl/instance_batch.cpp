#include "viewer/draw/gl/instance_batch.h"

#include <osg/TextureBuffer>

#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {

InstanceBatch::InstanceBatch(const Mesh& mesh, int texels_per_instance, osg::StateSet* state)
    : texels_per_instance_(texels_per_instance), geometry_(mesh.geometry(state)) {
  const osg::ref_ptr buffer = new osg::TextureBuffer(texels_);
  buffer->setInternalFormat(GL_RGBA32F_ARB);
  state->setTextureAttribute(instance_unit, buffer);
  state->addUniform(new osg::Uniform("instance_texels", instance_unit));
  state->addUniform(new osg::Uniform("texels_per_instance", texels_per_instance));
  state->setMode(GL_CLIP_DISTANCE0, osg::StateAttribute::OFF);
  // The mesh's own bounds do not cover its instances, so huge bounds prevent culling.
  geometry_->setInitialBound({Vec3(-1, -1, -1) * max_coordinate, Vec3(1, 1, 1) * max_coordinate});
  commit();
}

void InstanceBatch::commit() {
  // An empty batch is hidden, because an instance count of zero would draw one copy.
  set_visible(*geometry_, size() > 0);
  geometry_->getPrimitiveSet(0)->setNumInstances(static_cast<int>(size()));
  texels_->dirty();
}

void InstanceBatch::put_bone(const osg::Matrixf& bone, Texel* first) {
  for (int axis = 0; axis < texels_per_bone; ++axis) {
    first[axis] = {bone(0, axis), bone(1, axis), bone(2, axis), bone(3, axis)};
  }
}

}  // namespace throng::viewer
