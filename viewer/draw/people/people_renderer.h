#pragma once

#include "viewer/core/session/session.h"
#include "viewer/draw/city/city_geometry.h"
#include "viewer/draw/gl/instance_batch.h"

namespace throng::viewer {

/// Draws the nearest people as articulated figures, up to a budget, and the rest as points.
class PeopleRenderer {
 public:
  explicit PeopleRenderer(DetailScale detail);

  NodePtr node() const {
    return group_of({fine_.node(), coarse_.node(), shadows_.node(), points_});
  }
  void update(const Session& session);

 private:
  DetailScale detail_;
  InstanceBatch fine_, coarse_, shadows_;
  osg::ref_ptr<osg::Geometry> points_;
  osg::ref_ptr<osg::Uniform> focal_length_ = new osg::Uniform("focal_length", 1.0F);
};

}  // namespace throng::viewer
