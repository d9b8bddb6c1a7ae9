#pragma once

#include "viewer/core/session.h"
#include "viewer/draw/instances.h"

namespace throng::viewer {

/// Draws the parts of objects where they are now, and the closures, obstacles and tags in force.
class FixtureDrawing {
 public:
  FixtureDrawing();

  NodePtr node() const;
  void update(const Session& session);

 private:
  void draw_alterations(const city::Atlas& atlas);

  Instances boxes_;
  osg::ref_ptr<osg::Geometry> obstacles_, washes_;
  std::shared_ptr<const Fixtures> fixtures_;
};

}  // namespace throng::viewer
