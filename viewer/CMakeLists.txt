add_executable(throng-scene scene_converter.cpp)
target_link_libraries(throng-scene PRIVATE throng_city_model PkgConfig::osg)

add_subdirectory(core)
add_subdirectory(draw)
add_subdirectory(ui)

throng_library(viewer
  SOURCES canvas.cpp capture.cpp loudspeaker.cpp options.cpp view.cpp virtual_display.cpp
          window.cpp
  USES viewer_ui
  PUBLIC PkgConfig::osg_viewer
  PRIVATE PkgConfig::openal PkgConfig::sndfile)
add_executable(throng-view main.cpp)
target_link_libraries(throng-view PRIVATE throng_viewer CLI11::CLI11)

add_subdirectory(studio)

foreach(program throng-scene throng-studio throng-view)
  target_compile_options(${program} PRIVATE ${THRONG_WARNINGS})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
