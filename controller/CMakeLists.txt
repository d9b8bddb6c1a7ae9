throng_library(controller
  SOURCES admission.cpp clock.cpp conductor.cpp controller.cpp mailroom.cpp registry.cpp
          roll_call.cpp switchboard.cpp
          audit.cpp bulletin.cpp journal.cpp run_log.cpp stored_run.cpp trace.cpp
  USES proto
  PRIVATE nlohmann_json::nlohmann_json)
