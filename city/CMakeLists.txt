add_subdirectory(model)

throng_library(city
  SOURCES
    compile/compile.cpp compile/graph_builder.cpp compile/ground.cpp compile/navmesh_builder.cpp
    compile/place_access.cpp compile/plan.cpp
    osm/crossings.cpp osm/doors.cpp osm/map_plan.cpp osm/map_reader.cpp osm/roads.cpp
    osm/streets.cpp osm/tags.cpp osm/town.cpp
    routing/graph_search.cpp routing/navmesh.cpp routing/router.cpp routing/waypoints.cpp
    geojson.cpp import.cpp region.cpp segment_index.cpp
  USES city_model
  PRIVATE GEOS::geos_c nlohmann_json::nlohmann_json osmium recast::Recast recast::Detour TBB::tbb)

throng_library(city_service SOURCES city_service.cpp USES city proto)

# GCC misreads libosmium's variable-length objects.
set_source_files_properties(osm/map_reader.cpp PROPERTIES COMPILE_OPTIONS
  $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
