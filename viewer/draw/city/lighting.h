#pragma once

#include <osg/Camera>

#include "viewer/core/session/session.h"
#include "viewer/draw/city/city_geometry.h"

namespace throng::viewer {

/// Sets the uniforms of common.glsl: sun, sky, haze and the city's shadow map.
///
/// The shadow map is a top-down view sheared along the sun's direction, with height as depth. It
/// holds only static geometry, so it is redrawn only when the sun, camera or cutaway has moved.
class Lighting {
 public:
  /// `casters` cast the shadows. The uniforms are added to `state`.
  Lighting(osg::Node* casters, osg::StateSet& state, DetailScale detail);

  NodePtr node() const;
  void update(const Session& session);

 private:
  struct Coverage {
    Vec2 centre;
    float radius = 0;
    Vec3 sun;
    std::optional<Level> floor;
  };

  void set_uniform(const char* name, const auto& value);
  void aim_shadow_camera();

  osg::ref_ptr<osg::StateSet> state_;
  int map_size_;
  osg::ref_ptr<osg::Camera> shadow_camera_ = new osg::Camera;
  Coverage covered_;
};

}  // namespace throng::viewer
