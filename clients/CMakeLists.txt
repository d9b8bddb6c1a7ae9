throng_library(clients
  SOURCES console.cpp json_forms.cpp line_editor.cpp
          monitor/metrics.cpp monitor/monitor.cpp monitor/sampler.cpp monitor/screen.cpp
          monitor/tail.cpp
          export/export.cpp export/geojson.cpp export/jupedsim.cpp export/text_formats.cpp
          export/tracks.cpp export/walked_ground.cpp
  USES proto city_model rbbs_language region
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::edit prometheus-cpp::pull SQLite::SQLite3)

add_subdirectory(report)
