add_subdirectory(model)
add_subdirectory(mesh)

throng_library(city
  SOURCES
    compile/area_tree.cpp compile/compile.cpp compile/doors.cpp compile/ground.cpp
    compile/navmesh_builder.cpp compile/place_access.cpp compile/plan.cpp compile/raster.cpp
    osm/blocks.cpp osm/crossings.cpp osm/driving_side.cpp osm/levels.cpp osm/map_plan.cpp
    osm/map_reader.cpp osm/map_scenery.cpp osm/measures.cpp osm/osm_objects.cpp osm/road_graphs.cpp
    osm/roads.cpp osm/sea.cpp osm/sites.cpp osm/streets.cpp osm/tags.cpp osm/tidy_xml.cpp osm/town.cpp
    osm/furniture.cpp osm/signals.cpp osm/road_relations.cpp
    gtfs/calendar.cpp gtfs/feed.cpp gtfs/timetable_reader.cpp
    routing/graph_search.cpp routing/jam_flood.cpp routing/road_router.cpp routing/router.cpp
    routing/waypoints.cpp routing/weighted_graph.cpp
    scene/node_names.cpp scene/scene_plan.cpp scene/scene_reader.cpp scene/solid_geometry.cpp
    scene/storeys.cpp
    geojson.cpp import.cpp segment_index.cpp
  USES city_mesh region
  PRIVATE PkgConfig::zip ${CSV_LIBRARY} nlohmann_json::nlohmann_json osmium recast::Recast recast::Detour TBB::tbb)

throng_library(city_service
  SOURCES service/answers.cpp service/changes.cpp service/city_service.cpp service/live_city.cpp
          service/erection.cpp service/route_answers.cpp service/route_workers.cpp
  USES city proto)

# GCC misreads libosmium's variable-length objects.
set_source_files_properties(osm/map_reader.cpp osm/osm_objects.cpp PROPERTIES COMPILE_OPTIONS
  $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
