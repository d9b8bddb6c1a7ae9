#pragma once

#include "viewer/core/session.h"
#include "viewer/draw/mesh.h"

namespace throng::viewer {

/// Draws the active closures, obstacles and tags.
class AlterationDrawing {
 public:
  AlterationDrawing();

  NodePtr node() const;
  void update(const Session& session);

 private:
  osg::ref_ptr<osg::Geometry> obstacles_, washes_;
  std::shared_ptr<const Fixtures> fixtures_;
};

}  // namespace throng::viewer
