#pragma once

#include <osg/Camera>

#include "viewer/core/session.h"
#include "viewer/draw/city_parts.h"

namespace throng::viewer {

/// The sun, the sky, the air and the city's shadows: all that common.glsl takes.
///
/// The shadow map is a plan of the city as the sun's slant shifts it, with heights for depths. Only
/// what stands still is in it, so it is drawn again only when the sun or the camera has moved on.
class Lighting {
 public:
  /// `casters` throw shadows. The light falls on whatever has that state.
  Lighting(osg::Node* casters, osg::StateSet& state, Detail detail);

  NodePtr node() const;
  void update(const Session& session);

 private:
  struct Coverage {
    Vec2 centre;
    float radius = 0;
    Vec3 sun;
    std::optional<Level> floor;
  };

  void set(const char* name, const auto& value);
  void aim_shadow_camera();

  osg::ref_ptr<osg::StateSet> state_;
  int map_size_;
  osg::ref_ptr<osg::Camera> shadow_camera_ = new osg::Camera;
  Coverage covered_;
};

}  // namespace throng::viewer
