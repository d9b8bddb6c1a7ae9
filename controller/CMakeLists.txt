throng_library(controller
  SOURCES clock.cpp conductor.cpp controller.cpp mailroom.cpp run_log.cpp switchboard.cpp trace.cpp
  USES proto
  PRIVATE nlohmann_json::nlohmann_json)
