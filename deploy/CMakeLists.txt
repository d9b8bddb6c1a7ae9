throng_library(scenario
  SOURCES clip_file.cpp conduct_keys.cpp crowd_tables.cpp run_options.cpp scenario.cpp toml_table.cpp
  USES proto city agentlib rbbs_language
  PRIVATE tomlplusplus::tomlplusplus)

throng_library(deploy
  SOURCES check.cpp import_command.cpp launcher.cpp processes.cpp progress_line.cpp run_directory.cpp
          viewer_program.cpp world.cpp
  USES scenario controller city_service crowd smartobjects rbbs clients
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(throng main.cpp)
target_compile_definitions(throng PRIVATE THRONG_VERSION="${PROJECT_VERSION}")
target_compile_options(throng PRIVATE ${THRONG_WARNINGS})
target_link_libraries(throng PRIVATE throng_deploy CLI11::CLI11)
add_dependencies(throng throng-scene throng-view)
set_target_properties(throng PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
