throng_embed(shaders shaders/*)

throng_library(viewer_draw
  SOURCES alterations.cpp buildings.cpp city_overlays.cpp decks.cpp figure_model.cpp ground.cpp
          instances.cpp lighting.cpp live_overlays.cpp mesh.cpp models.cpp objects.cpp
          part_shapes.cpp people.cpp programs.cpp roofs.cpp scene.cpp streets.cpp trees.cpp
  USES viewer_core city_mesh
  PUBLIC PkgConfig::osg_viewer)
