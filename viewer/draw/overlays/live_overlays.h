#pragma once

#include <osg/Image>

#include "viewer/core/session/session.h"
#include "viewer/draw/gl/mesh.h"
#include "viewer/draw/gl/shader_state.h"
#include "viewer/draw/overlays/pressure_overlay.h"

namespace throng::viewer {

inline constexpr Rgb selection_colour = 0x19e6ff;

/// Draws the overlays that change during a run: the active closures, obstacles and tags, and the
/// density, pressure, trails, routes and the selection.
class LiveOverlays {
 public:
  LiveOverlays();

  NodePtr node() const {
    return group_of({obstacles_, fills_, lines_, density_, pressure_.node()});
  }
  void update(const Session& session);

 private:
  void update_city_edits(const Session& session);
  void update_density(const Session& session);

  std::shared_ptr<const Fixtures> fixtures_;
  osg::ref_ptr<osg::Geometry> obstacles_ = Mesh().geometry(solid_state());
  osg::ref_ptr<osg::Geometry> fills_ = Mesh().geometry(fill_state());
  osg::ref_ptr<osg::Geometry> lines_ = Mesh().geometry(line_state(2.5F));
  osg::ref_ptr<osg::Geometry> density_ = Mesh().geometry();
  osg::ref_ptr<osg::Image> density_image_ = new osg::Image;
  PressureOverlay pressure_;
};

}  // namespace throng::viewer
