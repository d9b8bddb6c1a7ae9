cmake_minimum_required(VERSION 3.25)
project(Throng VERSION 0.2.0 LANGUAGES CXX)

option(THRONG_VIEWER "Build the viewer, the studio and the reader of 3D scenes, which need OpenGL" ON)
option(THRONG_TESTS "Build the tests and benchmarks" OFF)
option(THRONG_WERROR "Treat compiler warnings as errors" OFF)
set(THRONG_SANITIZE "" CACHE STRING "What to give -fsanitize; see CMakePresets.json")

if(THRONG_TESTS AND NOT THRONG_VIEWER)
  message(FATAL_ERROR "The tests need the viewer. Turn THRONG_VIEWER on, or THRONG_TESTS off.")
endif()

include(GNUInstallDirs)
include(deploy/cmake/Toolchain.cmake)
include(deploy/cmake/Dependencies.cmake)
include(deploy/cmake/Library.cmake)

add_subdirectory(proto)
include(deploy/cmake/Folders.cmake)

throng_embed(stock_minds agentlib/mind/stock/*.toml agentlib/mind/stock/*.lua)
throng_embed(stock_objects smartobjects/stock/*.toml smartobjects/stock/*.lua)
throng_embed(stock_rules rbbs/stock.rules)
throng_embed(stock_tags city/import/osm/map/stock/tags.toml)
throng_embed(layouts_0_1 migration/layouts_0_1/*.schema)
throng_embed(report_style clients/report/report.css)
throng_embed(shaders viewer/draw/shaders/*)
throng_embed(studio_forms viewer/studio/files/forms.toml)
throng_embed(studio_templates viewer/studio/files/templates/*)
throng_embed(script_manual docs/scripts.md docs/mind-scripts.md)

target_compile_definitions(throng_base PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
# Highway compiles the kernel once for each instruction set, by including it again.
set_source_files_properties(agentlib/motion/kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC misreads libosmium's variable-length objects.
target_compile_options(throng_city_import_osm_reader
  PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)

throng_program(throng SOURCES deploy/cli/main.cpp LIBRARIES throng_deploy_cli CLI11::CLI11)
throng_program(throng-rank SOURCES deploy/world/mpi_ranks.cpp deploy/world/rank_main.cpp
               LIBRARIES throng_deploy_world MPI::MPI_CXX)
# mpirun loads this library, and has no sanitiser's runtime.
add_library(throng-mpirun MODULE deploy/mpirun/private_ports.cpp proto/transport/peer_user.cpp)
set_target_properties(throng-mpirun PROPERTIES PREFIX "")
target_include_directories(throng-mpirun PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(throng-mpirun PRIVATE ${THRONG_WARNINGS} -fno-sanitize=all)
target_link_options(throng-mpirun PRIVATE -fno-sanitize=all)
add_dependencies(throng throng_layers throng-mpirun throng-rank)
if(THRONG_VIEWER)
  throng_program(throng-scene SOURCES viewer/scene_converter.cpp
                 LIBRARIES throng_city_model PkgConfig::osg)
  throng_program(throng-view SOURCES viewer/main.cpp LIBRARIES throng_viewer_app CLI11::CLI11)
  throng_program(throng-studio SOURCES viewer/studio/main.cpp
                 LIBRARIES throng_viewer_studio CLI11::CLI11 nlohmann_json::nlohmann_json)
  set(viewer_programs throng-scene throng-studio throng-view)
  add_dependencies(throng ${viewer_programs})
endif()

add_subdirectory(deploy/packaging)

if(THRONG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
