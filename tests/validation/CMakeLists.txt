throng_program(throng_walk SOURCES walk_main.cpp
               LIBRARIES throng_deploy_cli nlohmann_json::nlohmann_json)
# The stairs are a 3D scene, and a program looks for the scene converter beside itself.
add_dependencies(throng_walk throng-scene)
add_custom_command(TARGET throng_walk POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:throng-scene> throng-scene)

add_test(NAME validation.quick COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --quick)
set_tests_properties(validation.quick PROPERTIES ENVIRONMENT THRONG_WALK=$<TARGET_FILE:throng_walk>)
