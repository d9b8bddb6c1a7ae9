# Every source folder, with the folders and outside libraries that it may use. Library.cmake
# describes the arguments, and docs/architecture.md each folder's job.

throng_folder(base PUBLIC Boost::headers fmt::fmt PRIVATE PkgConfig::utf8proc PkgConfig::xxhash
  PkgConfig::zstd TBB::tbb)
throng_folder(base/region USES base PRIVATE GEOS::geos_c)
throng_folder(base/toml USES base PUBLIC tomlplusplus::tomlplusplus)

throng_folder(migration USES base PUBLIC nlohmann_json::nlohmann_json)

throng_folder(proto USES base schemas)

throng_folder(city/model/walls USES base)
throng_folder(city/model USES city/model/walls migration
  PRIVATE PkgConfig::geographiclib recast::Detour $<BUILD_INTERFACE:taocpp::pegtl>)

throng_folder(migration/run USES city/model proto)

throng_folder(proto/storage USES migration/run)
throng_folder(proto/transport USES proto/storage PUBLIC cppzmq PRIVATE Threads::Threads)
throng_folder(proto/service USES proto/transport)

throng_folder(controller/monitoring USES proto PRIVATE nlohmann_json::nlohmann_json)
throng_folder(controller/routing USES controller/monitoring proto/service)
throng_folder(controller/storage USES proto/service)
throng_folder(controller/clock USES controller/routing controller/storage)
throng_folder(controller USES controller/clock)

throng_folder(city/mesh USES city/model PRIVATE recast::Detour)
throng_folder(city/mesh/builder USES city/model PRIVATE recast::Detour recast::Recast)
throng_folder(city/model/routes USES city/model)
throng_folder(city/routing USES city/mesh city/mesh/builder city/model/routes PRIVATE TBB::tbb)
throng_folder(city/compile USES base/region city/routing)
throng_folder(city/export USES city/model)
throng_folder(city/import/osm/map USES base/toml city/compile)
throng_folder(city/import/osm/scenery USES city/import/osm/map)
throng_folder(city/import/osm/streets USES city/import/osm/scenery)
throng_folder(city/import/osm/passages USES city/import/osm/streets)
throng_folder(city/import/osm/reader USES city/import/osm/map PUBLIC osmium PRIVATE BZip2::BZip2
  EXPAT::EXPAT)
throng_folder(city/import/osm/road_network USES city/import/osm/streets)
throng_folder(city/import/osm USES city/import/osm/passages city/import/osm/reader
  city/import/osm/road_network)
throng_folder(city/import/scene USES city/compile)
throng_folder(city/import USES city/import/osm city/import/scene)
throng_folder(city/import/gtfs USES city/model PRIVATE ${CSV_LIBRARY} PkgConfig::zip)
throng_folder(city/import/town USES city/import/osm/map)
throng_folder(city/spec USES city/model/routes schemas)
throng_folder(city/service USES city/import city/import/town city/spec proto/service)

throng_folder(agentlib/core USES base/toml city/model/routes)
throng_folder(agentlib/script USES base/toml PUBLIC PkgConfig::lua)
throng_folder(agentlib/interaction USES agentlib/core agentlib/script)
throng_folder(agentlib/fields USES agentlib/interaction)
throng_folder(agentlib/groups USES agentlib/core)
throng_folder(agentlib/motion USES agentlib/core PRIVATE hwy::hwy hwy::hwy_contrib)
throng_folder(agentlib/partition USES agentlib/motion)
throng_folder(agentlib/observe USES agentlib/partition)
throng_folder(agentlib/steering USES agentlib/fields agentlib/groups agentlib/partition)
throng_folder(agentlib/shards USES agentlib/observe agentlib/steering)
throng_folder(agentlib USES agentlib/shards)
throng_folder(agentlib/mind/library USES agentlib/interaction)
throng_folder(agentlib/mind USES agentlib agentlib/mind/library)

throng_folder(crowd/traffic/network USES agentlib/interaction)
throng_folder(crowd/traffic/driving USES agentlib crowd/traffic/network)
throng_folder(crowd/traffic/demand USES crowd/traffic/driving)
throng_folder(crowd/traffic/transit USES crowd/traffic/demand)
throng_folder(crowd/traffic USES crowd/traffic/transit)
throng_folder(crowd/model USES agentlib/mind crowd/traffic)
throng_folder(crowd/plans USES crowd/model)
throng_folder(crowd/population USES crowd/plans proto)
throng_folder(crowd/orders USES crowd/population)
throng_folder(crowd USES city/spec crowd/orders)
throng_folder(crowd/measure USES crowd/model proto/service)
throng_folder(crowd/service USES crowd crowd/measure)

throng_folder(smartobjects/kinds USES agentlib/interaction schemas)
throng_folder(smartobjects/runtime USES agentlib proto smartobjects/kinds)
throng_folder(smartobjects/repository USES smartobjects/runtime)
throng_folder(smartobjects/system USES smartobjects/repository)
throng_folder(smartobjects/service USES proto/service smartobjects/system)

throng_folder(rbbs/language USES proto PUBLIC taocpp::pegtl)
throng_folder(rbbs/engine/facts USES rbbs/language)
throng_folder(rbbs/engine/rules USES rbbs/engine/facts)
throng_folder(rbbs/engine USES rbbs/engine/rules)
throng_folder(rbbs/answers USES rbbs/engine)
throng_folder(rbbs/service USES proto/service rbbs/answers)

throng_folder(clients USES base schemas PUBLIC nlohmann_json::nlohmann_json)
throng_folder(clients/console USES clients proto/transport rbbs/language PRIVATE PkgConfig::edit)
throng_folder(clients/export USES base/region clients proto/storage PRIVATE SQLite::SQLite3)
throng_folder(clients/monitor USES clients proto/transport PRIVATE prometheus-cpp::pull)
throng_folder(clients/report USES agentlib/core clients proto/storage)

throng_folder(viewer/core)
throng_folder(viewer/core/math USES city/model PUBLIC PkgConfig::osg)
throng_folder(viewer/core/frame USES proto viewer/core viewer/core/math)
throng_folder(viewer/core/feed USES proto/service viewer/core/frame)
throng_folder(viewer/core/session USES viewer/core/feed)
throng_folder(viewer/draw/gl USES viewer/core/math PRIVATE PkgConfig::osg_viewer)
throng_folder(viewer/draw/city USES viewer/core/session viewer/draw/gl)
throng_folder(viewer/draw/objects USES viewer/core/session viewer/draw/gl)
throng_folder(viewer/draw/people USES viewer/draw/city)
throng_folder(viewer/draw/overlays USES city/mesh viewer/draw/people)
throng_folder(viewer/draw USES viewer/draw/objects viewer/draw/overlays)
throng_folder(viewer/ui/gui USES viewer/core/feed viewer/draw/gl PUBLIC PkgConfig::imgui
  PRIVATE Fontconfig::Fontconfig OpenGL::GL PkgConfig::fribidi PkgConfig::osg_viewer
  PkgConfig::xkbcommon)
throng_folder(viewer/platform USES viewer/draw/city viewer/ui/gui PUBLIC PkgConfig::openal
  PRIVATE PkgConfig::osg_viewer PkgConfig::sndfile)
throng_folder(viewer/ui/panels USES viewer/draw/overlays viewer/ui/gui)
throng_folder(viewer/app USES viewer/draw viewer/platform viewer/ui/panels)
throng_folder(viewer/studio/files/text USES base/toml rbbs/language)
throng_folder(viewer/studio/files USES agentlib/mind/library smartobjects/kinds viewer/core
  viewer/studio/files/text)
throng_folder(viewer/studio/app USES viewer/studio/files viewer/ui/gui)
throng_folder(viewer/studio/files/tools USES base/region viewer/studio/files)
throng_folder(viewer/studio/editors USES viewer/studio/app viewer/studio/files/tools)
throng_folder(viewer/studio/runs USES viewer/app)
throng_folder(viewer/studio/viewport USES viewer/studio/editors viewer/studio/runs)
throng_folder(viewer/studio USES viewer/studio/viewport EXCEPT main.cpp)

throng_folder(deploy/scenario USES city/import city/import/gtfs city/import/town crowd
  proto/transport rbbs/engine/rules smartobjects/kinds)
throng_folder(deploy/launcher USES clients/report controller deploy/scenario)
throng_folder(deploy/world USES city/service crowd/service smartobjects/service EXCEPT mpi_ranks.cpp
  rank_main.cpp)
throng_folder(deploy/local USES controller/clock deploy/world rbbs/service)
throng_folder(deploy/cli USES city/export clients/console clients/export clients/monitor
  deploy/launcher deploy/local EXCEPT main.cpp)
