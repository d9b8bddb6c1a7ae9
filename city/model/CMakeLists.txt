throng_library(city_model
  SOURCES area.cpp atlas.cpp city.cpp city_file.cpp congestion.cpp origin.cpp overlay.cpp profile.cpp
          road_search.cpp packed_route.cpp wall_grid.cpp
  USES base
  PRIVATE PkgConfig::geographiclib)
