#pragma once

#include "viewer/draw/alterations.h"
#include "viewer/draw/lighting.h"
#include "viewer/draw/live_overlays.h"
#include "viewer/draw/objects.h"
#include "viewer/draw/people.h"

namespace throng::viewer {

/// The scene graph of one city, updated from a session.
class Scene {
 public:
  Scene(const city::Atlas& atlas, Detail detail);

  osg::Node* node() const { return root_; }
  void update(const Session& session);

 private:
  /// A node that is built when it is first shown.
  struct Optional {
    std::function<bool(const Session&)> is_shown;
    std::function<NodePtr(const city::Atlas&)> build;
    NodePtr node;
  };

  osg::ref_ptr<osg::Group> root_ = new osg::Group;
  /// The geometry above ground, with and without shadows. Both are hidden in an underground view.
  osg::ref_ptr<osg::Group> standing_ = new osg::Group;
  osg::ref_ptr<osg::Group> flat_ = new osg::Group;
  std::vector<Optional> optionals_;
  Lighting lighting_;
  People people_;
  ObjectDrawing objects_;
  AlterationDrawing alterations_;
  LiveOverlays overlays_;
};

}  // namespace throng::viewer
