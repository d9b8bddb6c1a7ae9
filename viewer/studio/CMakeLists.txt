add_subdirectory(files)

throng_library(studio
  SOURCES desk.cpp job.cpp library_panel.cpp production.cpp widgets.cpp window.cpp
          editors/attribute_slider.cpp editors/blueprint_view.cpp editors/code_view.cpp
          editors/day_view.cpp editors/editor.cpp editors/fields.cpp editors/form_view.cpp
          stage/handles.cpp stage/map_marks.cpp stage/map_tools.cpp stage/person_panel.cpp
          stage/sketch.cpp stage/stage.cpp stage/workshop.cpp
  USES studio_files viewer
  PRIVATE nlohmann_json::nlohmann_json)
add_executable(throng-studio main.cpp)
target_link_libraries(throng-studio PRIVATE throng_studio CLI11::CLI11)
