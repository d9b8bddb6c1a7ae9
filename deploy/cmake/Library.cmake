# throng_library(NAME SOURCES ... [USES ...] [PUBLIC ...] [PRIVATE ...])
#
# Makes the library throng_NAME from the current folder. USES names the project's libraries that it
# may use; PUBLIC and PRIVATE name outside ones.
#
# The source root is on no include path. Each library gets a directory with a link to its own folder
# alone, so including a header from a folder that it does not use fails to compile.
function(throng_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;PUBLIC;PRIVATE" ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  get_filename_component(parent ${headers}/${folder} DIRECTORY)
  # An earlier build may have left a link where a folder is now needed.
  file(REMOVE_RECURSE ${headers})
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)

  list(TRANSFORM arg_USES PREPEND throng_)
  add_library(throng_${name} STATIC ${arg_SOURCES})
  target_include_directories(throng_${name} PUBLIC $<BUILD_INTERFACE:${headers}>)
  target_include_directories(throng_${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/embedded)
  target_compile_options(throng_${name} PRIVATE ${THRONG_WARNINGS})
  target_link_libraries(throng_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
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
