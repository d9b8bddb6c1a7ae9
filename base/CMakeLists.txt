throng_library(base
  SOURCES box_index.cpp bytes.cpp child_process.cpp files.cpp memory.cpp names.cpp place_names.cpp record_file.cpp shape.cpp
          space.cpp text.cpp threads.cpp time.cpp
  PUBLIC Boost::headers fmt::fmt
  PRIVATE PkgConfig::utf8proc PkgConfig::xxhash PkgConfig::zstd TBB::tbb)

add_subdirectory(toml)
add_subdirectory(region)
