add_subdirectory(script)

throng_library(agentlib
  SOURCES bodies.cpp flock.cpp formation.cpp jams.cpp keeping_side.cpp right_of_way.cpp
          route_review.cpp steering.cpp
          arbiter.cpp barrier.cpp commands.cpp gatherings.cpp population.cpp pose.cpp standstill.cpp
          wall_contact.cpp wall_pass.cpp
          borders.cpp crew.cpp likeness.cpp loans.cpp people.cpp shard.cpp shard_answers.cpp
          territories.cpp
          arm.cpp lending.cpp performance.cpp zone_review.cpp zones.cpp
          letters.cpp schedule.cpp sway_review.cpp voting.cpp shard_traffic.cpp traffic_review.cpp
          kernel.cpp
  USES city_model script
  PRIVATE hwy::hwy hwy::hwy_contrib)

# Highway compiles it once for each instruction set, by including it again.
set_source_files_properties(kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(mind)
