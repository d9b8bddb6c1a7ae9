throng_library(scenario
  SOURCES clip_file.cpp conduct_keys.cpp crowd_tables.cpp hosts.cpp run_options.cpp scenario.cpp
          mind_tables.cpp object_tables.cpp
  USES proto city crowd object_kinds rule_engine toml)
target_compile_definitions(throng_scenario PRIVATE THRONG_VERSION="${PROJECT_VERSION}")

throng_library(deploy
  SOURCES launcher.cpp onlooker.cpp processes.cpp rank_program.cpp run_directory.cpp
          serve_controller.cpp supervisor.cpp viewer_program.cpp
          apply.cpp check.cpp differences.cpp import_command.cpp keys_command.cpp progress_line.cpp
          studies.cpp world.cpp
  USES scenario controller city_service crowd smartobjects rbbs clients report
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(throng main.cpp)
target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
target_link_libraries(throng PRIVATE throng_deploy CLI11::CLI11)

add_executable(throng-rank mpi_ranks.cpp rank_main.cpp)
target_link_libraries(throng-rank PRIVATE throng_deploy MPI::MPI_CXX)

foreach(program throng throng-rank)
  target_compile_options(${program} PRIVATE ${THRONG_WARNINGS})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
add_dependencies(throng throng-rank throng-scene throng-studio throng-view)
