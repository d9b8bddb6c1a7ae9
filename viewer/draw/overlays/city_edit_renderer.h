#pragma once

#include "viewer/core/session/session.h"
#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

/// Draws the active closures, obstacles and tags.
class CityEditRenderer {
 public:
  CityEditRenderer();

  NodePtr node() const;
  void update(const Session& session);

 private:
  osg::ref_ptr<osg::Geometry> obstacles_, fills_;
  std::shared_ptr<const Fixtures> fixtures_;
};

}  // namespace throng::viewer
