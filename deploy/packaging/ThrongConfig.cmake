# For find_package(Throng). It gives Throng::agentlib, and Throng::mind, which adds minds to that.
include(CMakeFindDependencyMacro)

find_dependency(Boost 1.74 CONFIG)
find_dependency(fmt CONFIG)
find_dependency(hwy CONFIG)
find_dependency(nlohmann_json CONFIG)
find_dependency(PkgConfig)
find_dependency(TBB CONFIG)
find_dependency(tomlplusplus CONFIG)

pkg_check_modules(geographiclib REQUIRED QUIET IMPORTED_TARGET geographiclib)
pkg_check_modules(lua REQUIRED QUIET IMPORTED_TARGET lua5.4)
pkg_check_modules(utf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED QUIET IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED QUIET IMPORTED_TARGET libzstd)

# The libraries were compiled with Detour's headers, but call nothing in it.
if(NOT TARGET recast::Detour)
  add_library(recast::Detour INTERFACE IMPORTED)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/ThrongTargets.cmake)

# The headers have arithmetic too, which must round alike on every host.
set_property(TARGET Throng::base APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -ffp-contract=off)
set_property(TARGET Throng::base APPEND PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_20)
