throng_library(city_mesh
  SOURCES navmesh.cpp walk_graph.cpp
  USES city_model
  PRIVATE recast::Detour)
