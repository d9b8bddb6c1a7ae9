throng_library(clients
  SOURCES console.cpp export.cpp
  USES proto city_model
  PRIVATE nlohmann_json::nlohmann_json)
