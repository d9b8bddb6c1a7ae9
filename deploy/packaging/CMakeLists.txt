# What is installed, in three parts: `throng`, `viewer` and `dev`. docs/install.md describes them.
include(CMakePackageConfigHelpers)

set(programs ${CMAKE_INSTALL_LIBEXECDIR}/throng)
set(shared ${CMAKE_INSTALL_DATADIR}/throng)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/throng)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME throng)

# `throng` finds the other programs beside itself, so only a link to it is on the path.
install(TARGETS throng throng-mpirun throng-rank DESTINATION ${programs})
install(FILES ${COUNTRY_BORDERS} DESTINATION ${programs})
if(THRONG_VIEWER)
  install(TARGETS ${viewer_programs} DESTINATION ${programs} COMPONENT viewer)
endif()
file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/throng/throng)
file(CREATE_LINK ${way} ${CMAKE_CURRENT_BINARY_DIR}/throng SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng TYPE BIN)

set(root ${PROJECT_SOURCE_DIR})
set(leftovers REGEX "/(__pycache__|build|runs|[^/]*\\.egg-info)$" EXCLUDE)
install(DIRECTORY ${root}/agentlib/mind/stock/ DESTINATION ${shared}/stock/minds)
install(DIRECTORY ${root}/smartobjects/stock/ DESTINATION ${shared}/stock/objects)
install(FILES ${root}/rbbs/stock.rules DESTINATION ${shared}/stock)
install(DIRECTORY ${root}/examples/ DESTINATION ${shared}/examples USE_SOURCE_PERMISSIONS ${leftovers})
install(DIRECTORY ${root}/clients/python/ DESTINATION ${shared}/python ${leftovers})
install(DIRECTORY ${root}/proto DESTINATION ${shared} FILES_MATCHING PATTERN *.proto)
install(DIRECTORY ../slurm ../systemd DESTINATION ${shared})
install(DIRECTORY ${root}/docs DESTINATION ${manual})
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE DESTINATION ${manual})
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME throng)
add_custom_command(OUTPUT throng.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man_page.sh $<TARGET_FILE:throng> > throng.1
  COMMAND gzip -9nf throng.1
  DEPENDS man_page.sh throng.1.in throng ${viewer_programs} VERBATIM)
add_custom_target(man_page ALL DEPENDS throng.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/throng.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME dev)
get_target_property(folders throng_agentlib_mind THRONG_FOLDERS)
foreach(folder ${folders})
  string(REPLACE / _ library ${folder})
  set_target_properties(throng_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS throng_${library} EXPORT ThrongTargets
          ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/throng
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/throng)
endforeach()
set_target_properties(throng_agentlib_mind PROPERTIES EXPORT_NAME mind)

# The public headers, and those that they include.
set(pending agentlib/population.h agentlib/mind/minds.h base/threads.h city/model/city_file.h)
while(pending)
  list(POP_FRONT pending header)
  list(APPEND installed ${header})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${root}/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/throng/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${header})
  file(STRINGS ${root}/${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"(.*)\".*" "\\1")
  list(APPEND pending ${includes})
  list(REMOVE_ITEM pending ${installed})
endwhile()

# A program written for an earlier release keeps working.
write_basic_package_version_file(ThrongConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ThrongTargets NAMESPACE Throng:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)
install(FILES ThrongConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ThrongConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Throng)

include(Debian.cmake)
