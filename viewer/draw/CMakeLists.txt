# The shaders are files, and are built into the program so that it runs from anywhere.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME)
  file(READ ${shader} text)
  string(APPEND table "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shaders.inc CONTENT "@table@" @ONLY)

throng_library(viewer_draw
  SOURCES buildings.cpp city_overlays.cpp decks.cpp figure_model.cpp fixtures.cpp ground.cpp
          instances.cpp lighting.cpp live_overlays.cpp mesh.cpp models.cpp people.cpp programs.cpp
          roofs.cpp scene.cpp streets.cpp trees.cpp
  USES viewer_core city_mesh
  PUBLIC PkgConfig::osg_viewer)
