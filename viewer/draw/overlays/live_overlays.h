#pragma once

#include <osg/Image>

#include "viewer/core/session/session.h"
#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

inline constexpr Rgb selection_colour = 0x19e6ff;

/// Draws the overlays that change with each frame: density, trails, routes and the selection.
class LiveOverlays {
 public:
  LiveOverlays();

  NodePtr node() const;
  void update(const Session& session);

 private:
  void update_density(const Session& session);

  osg::ref_ptr<osg::Geometry> lines_, density_;
  osg::ref_ptr<osg::Image> density_image_ = new osg::Image;
};

}  // namespace throng::viewer
