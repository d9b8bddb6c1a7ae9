throng_folder(tests/fuzz USES tests/support EXCEPT fuzzer.cpp sweep_main.cpp targets_test.cpp)

if(THRONG_SANITIZE MATCHES fuzzer)
  foreach(target envelopes journal rules city checkpoint spec commands)
    add_executable(fuzz_${target} fuzzer.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE THRONG_FUZZ_TARGET="${target}")
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${target} PRIVATE throng_tests_fuzz)
    list(APPEND fuzz_programs fuzz_${target})
  endforeach()
  add_custom_target(fuzzers DEPENDS ${fuzz_programs} throng_sweep throng-scene)
endif()

throng_program(throng_sweep SOURCES sweep_main.cpp LIBRARIES throng_tests_fuzz CLI11::CLI11)
# One sample is a 3D scene, and a program looks for the scene converter beside itself.
add_custom_command(TARGET throng_sweep POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink ${PROJECT_BINARY_DIR}/throng-scene throng-scene)
