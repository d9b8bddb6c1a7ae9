throng_library(agentlib
  SOURCES arbiter.cpp bodies.cpp commands.cpp flock.cpp formation.cpp gatherings.cpp gaze.cpp
          keeping_side.cpp kernel.cpp
          population.cpp pose.cpp right_of_way.cpp route_review.cpp steering.cpp wall_contact.cpp
  USES city_model
  PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)

# Highway compiles it once for each instruction set, by including it again.
set_source_files_properties(kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
