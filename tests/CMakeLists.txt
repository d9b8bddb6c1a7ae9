find_package(benchmark CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
include(GoogleTest)

throng_library(scenes SOURCES ruled_scene.cpp scenes.cpp traffic_audit.cpp USES deploy)
target_compile_definitions(throng_scenes PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(fuzz)
if(THRONG_SANITIZE MATCHES address)
  foreach(program throng-rank throng-studio throng-view)
    target_sources(${program} PRIVATE sanitizers/no_leak_check.cpp)
  endforeach()
endif()

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(throng_tests ${unit_tests})
target_compile_options(throng_tests PRIVATE ${THRONG_WARNINGS})
target_link_libraries(throng_tests PRIVATE throng_fuzz_targets throng_studio_files throng_viewer_core
                      GTest::gmock_main hwy::hwy
                      nlohmann_json::nlohmann_json rapidcheck)
# A program looks for the scene converter beside itself.
add_custom_command(TARGET throng_tests POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:throng-scene> throng-scene)
gtest_discover_tests(throng_tests DISCOVERY_MODE PRE_TEST)

add_executable(throng_bench bench/city_bench.cpp bench/objects_bench.cpp
                            bench/traffic_bench.cpp bench/walking_bench.cpp)
target_compile_options(throng_bench PRIVATE ${THRONG_WARNINGS})
target_link_libraries(throng_bench
  PRIVATE throng_scenes benchmark::benchmark_main recast::DetourCrowd recast::Detour)

add_executable(throng_routing_bench bench/routing_bench.cpp)
target_compile_options(throng_routing_bench PRIVATE ${THRONG_WARNINGS})
target_link_libraries(throng_routing_bench PRIVATE throng_proto cppzmq)

# So that it is linted. test_install.py builds it as its own project.
add_executable(circle ../examples/embedding/circle.cpp)
target_compile_options(circle PRIVATE ${THRONG_WARNINGS})
target_link_libraries(circle PRIVATE throng_agentlib)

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
# It takes by far the longest, so it goes first.
set_tests_properties(cluster.test_repeatability PROPERTIES COST 1000)
