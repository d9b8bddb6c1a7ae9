cmake_minimum_required(VERSION 3.25)
project(Throng VERSION 0.1.0 LANGUAGES CXX)

option(THRONG_TESTS "Build the tests and benchmarks" OFF)
option(THRONG_WERROR "Treat compiler warnings as errors" OFF)
set(THRONG_SANITIZE "" CACHE STRING "What to give -fsanitize; see CMakePresets.json")

include(GNUInstallDirs)
include(deploy/cmake/Toolchain.cmake)
include(deploy/cmake/Dependencies.cmake)
include(deploy/cmake/Library.cmake)

foreach(folder base proto controller city agentlib crowd smartobjects rbbs viewer clients deploy)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(deploy/packaging)

if(THRONG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
