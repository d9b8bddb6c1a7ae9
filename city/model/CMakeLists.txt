throng_library(city_model
  SOURCES atlas.cpp city.cpp city_file.cpp origin.cpp route.cpp wall_grid.cpp
  USES base
  PRIVATE PkgConfig::geographiclib)
