set(schemas city cluster common crowd envelope files frames measures mind monitoring objects orders
            rbbs revisions run watching)

set(generated_root ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_root})
foreach(schema ${schemas})
  set(stem ${generated_root}/proto/${schema})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated_root}
            ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.proto
    DEPENDS ${schema}.proto)
  list(APPEND generated_sources ${stem}.pb.cc)
endforeach()

add_library(throng_schemas STATIC ${generated_sources})
# protoc gives each file the same static names.
set_target_properties(throng_schemas PROPERTIES UNITY_BUILD OFF THRONG_FOLDERS schemas)
target_include_directories(throng_schemas SYSTEM PUBLIC ${generated_root})
target_link_libraries(throng_schemas PUBLIC protobuf::libprotobuf)
