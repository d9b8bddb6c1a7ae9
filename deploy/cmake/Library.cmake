add_custom_target(throng_layers ALL)

# throng_folder(FOLDER [USES ...] [PUBLIC ...] [PRIVATE ...] [EXCEPT ...])
#
# Makes a library of a folder's sources, less those in EXCEPT. The library of crowd/plans is
# throng_crowd_plans. PUBLIC and PRIVATE name outside libraries.
#
# The folder may include headers from the folders in USES, and from those that they use. These must
# be declared earlier, so there can be no cycle.
function(throng_folder folder)
  if(folder MATCHES "^viewer/" AND NOT THRONG_VIEWER)
    return()
  endif()
  cmake_parse_arguments(arg "" "" "USES;PUBLIC;PRIVATE;EXCEPT" ${ARGN})
  string(REPLACE / _ library throng_${folder})
  set(allowed ${folder})
  foreach(used ${arg_USES})
    string(REPLACE / _ used_library throng_${used})
    if(NOT TARGET ${used_library})
      message(FATAL_ERROR "${folder} uses ${used}, which is not declared before it")
    endif()
    get_target_property(inherited ${used_library} THRONG_FOLDERS)
    list(APPEND allowed ${inherited})
    list(APPEND arg_PUBLIC ${used_library})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  set(path ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB files CONFIGURE_DEPENDS ${path}/*.h ${path}/*.cpp)
  set(check ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${library}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DALLOWED=${allowed}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${CMAKE_CURRENT_BINARY_DIR}/${library}.checked
    DEPENDS ${files} ${check} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Checking what ${folder} includes" VERBATIM)
  add_custom_target(${library}_check DEPENDS ${library}.checked)
  add_dependencies(throng_layers ${library}_check)

  list(TRANSFORM arg_EXCEPT PREPEND ${path}/)
  list(REMOVE_ITEM files ${arg_EXCEPT})
  add_library(${library} STATIC ${files})
  set_target_properties(${library} PROPERTIES THRONG_FOLDERS "${allowed}" LINKER_LANGUAGE CXX)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_include_directories(${library} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/embedded)
  target_compile_options(${library} PRIVATE ${THRONG_WARNINGS})
  target_link_libraries(${library} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# throng_program(NAME SOURCES ... LIBRARIES ...)
function(throng_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE ${THRONG_WARNINGS})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()

# throng_embed(NAME PATTERN...)
#
# Builds text files into the program, so that it runs from anywhere. NAME.inc then holds a
# {"file name", "text"} for each.
function(throng_embed name)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(path ${files})
    get_filename_component(file_name ${path} NAME)
    file(READ ${path} text)
    string(APPEND table "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc CONTENT "@table@" @ONLY)
endfunction()
