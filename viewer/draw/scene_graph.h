#pragma once

#include "viewer/draw/city/lighting.h"
#include "viewer/draw/objects/object_renderer.h"
#include "viewer/draw/overlays/live_overlays.h"
#include "viewer/draw/people/people_renderer.h"

namespace throng::viewer {

/// The scene graph of one city, updated from a session.
class SceneGraph {
 public:
  SceneGraph(const city::Atlas& atlas, DetailScale detail);

  osg::Node* node() const { return root_; }
  void update(const Session& session);

 private:
  /// A node that is built when it is first shown.
  struct LazyNode {
    std::function<bool(const Session&)> is_shown;
    std::function<NodePtr(const city::Atlas&)> build;
    NodePtr node;
  };

  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  /// The geometry above ground, with and without shadows. Both are hidden in an underground view.
  osg::ref_ptr<osg::Group> shadow_casters_ = new osg::Group;
  osg::ref_ptr<osg::Group> flat_ = new osg::Group;
  std::vector<LazyNode> lazy_nodes_;
  Lighting lighting_;
  PeopleRenderer people_;
  ObjectRenderer objects_;
  LiveOverlays overlays_;
};

}  // namespace throng::viewer
