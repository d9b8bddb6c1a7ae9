# The parts of the viewer that need no OpenGL. They use OpenSceneGraph only for its maths types.
throng_library(viewer_core
  SOURCES camera.cpp cast.cpp city_cache.cpp daylight.cpp density.cpp fixtures.cpp gazetteer.cpp
          live_feed.cpp picking.cpp recorded_feed.cpp recording.cpp session.cpp skeleton.cpp
          snapshot.cpp staging.cpp steering.cpp viewpoint.cpp
  USES proto city_model
  PUBLIC PkgConfig::osg)
