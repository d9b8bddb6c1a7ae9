#pragma once

#include "viewer/core/session/session.h"
#include "viewer/draw/gl/mesh.h"
#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {

/// Draws a disc in the colour of the crowd pressure over each person in a dense crowd. A map on the
/// ground would be hidden by the very people that it is about.
class PressureOverlay {
 public:
  NodePtr node() const { return discs_; }
  void update(const Session& session);

 private:
  /// The pressures are measured once for each frame, and not for each render.
  SnapshotPtr measured_;
  std::vector<std::optional<float>> pressures_;
  osg::ref_ptr<osg::Geometry> discs_ = Mesh().geometry(fill_state());
};

}  // namespace throng::viewer
