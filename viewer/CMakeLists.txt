add_executable(throng-scene scene_converter.cpp)
target_compile_options(throng-scene PRIVATE ${THRONG_WARNINGS})
target_link_libraries(throng-scene PRIVATE throng_city_model PkgConfig::osg)
set_target_properties(throng-scene PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
