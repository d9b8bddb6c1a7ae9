find_package(benchmark CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
include(GoogleTest)

throng_folder(tests/support USES deploy/cli)
target_compile_definitions(throng_tests_support PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(fuzz)
add_subdirectory(validation)
if(THRONG_SANITIZE MATCHES address)
  foreach(program throng-rank throng-studio throng-view)
    target_sources(${program} PRIVATE sanitizers/no_leak_check.cpp)
  endforeach()
endif()

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
throng_program(throng_tests SOURCES ${unit_tests}
  LIBRARIES throng_tests_fuzz throng_viewer_studio_files_tools throng_viewer_core_session
            GTest::gmock_main hwy::hwy nlohmann_json::nlohmann_json rapidcheck)
# A program looks for the scene converter beside itself.
add_custom_command(TARGET throng_tests POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:throng-scene> throng-scene)
# One test compares a LocalCluster with the program.
add_dependencies(throng_tests throng)
gtest_discover_tests(throng_tests DISCOVERY_MODE PRE_TEST)

throng_program(throng_bench
  SOURCES bench/city_bench.cpp bench/objects_bench.cpp bench/traffic_bench.cpp bench/walking_bench.cpp
  LIBRARIES throng_tests_support benchmark::benchmark_main recast::DetourCrowd recast::Detour)
throng_program(throng_routing_bench SOURCES bench/routing_bench.cpp
               LIBRARIES throng_proto_service cppzmq)
# So that it is linted. test_install.py builds it as its own project.
throng_program(circle SOURCES ../examples/embedding/circle.cpp LIBRARIES throng_agentlib)

file(GLOB cluster_tests CONFIGURE_DEPENDS cluster/test_*.py)
foreach(file ${cluster_tests})
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME cluster.${name}
           COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(cluster.${name} PROPERTIES
    ENVIRONMENT THRONG=$<TARGET_FILE:throng>
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    TIMEOUT 1800)
endforeach()
# It runs a large crowd on two ranks, which is many times slower if they have to share their cores.
set_tests_properties(cluster.test_repeatability PROPERTIES RUN_SERIAL ON)
