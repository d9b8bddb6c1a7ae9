throng_library(clients
  SOURCES console.cpp export.cpp json_forms.cpp line_editor.cpp
          monitor/metrics.cpp monitor/monitor.cpp monitor/sampler.cpp monitor/screen.cpp
          monitor/tail.cpp
  USES proto city_model rbbs_language
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::edit prometheus-cpp::pull)
