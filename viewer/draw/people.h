#pragma once

#include "viewer/core/session.h"
#include "viewer/draw/city_parts.h"
#include "viewer/draw/instances.h"

namespace throng::viewer {

/// Draws the nearest people as articulated figures, up to a budget, and the rest as points.
class People {
 public:
  explicit People(Detail detail);

  NodePtr node() const;
  void update(const Session& session);

 private:
  Detail detail_;
  Instances fine_, coarse_, shadows_;
  osg::ref_ptr<osg::Geometry> specks_;
  osg::ref_ptr<osg::Uniform> focal_length_ = new osg::Uniform("focal_length", 1.0F);
};

}  // namespace throng::viewer
