throng_library(viewer_ui
  SOURCES annotations.cpp cluster_picture.cpp console_panel.cpp controls.cpp gui.cpp input.cpp
          inspector.cpp legends.cpp lettering.cpp mind_panel.cpp search_box.cpp toolbar.cpp wiring_picture.cpp
  USES viewer_draw
  PUBLIC PkgConfig::imgui
  PRIVATE Fontconfig::Fontconfig OpenGL::GL PkgConfig::fribidi PkgConfig::xkbcommon)
