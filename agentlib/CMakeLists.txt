throng_library(agentlib
  SOURCES bodies.cpp kernel.cpp population.cpp steering.cpp wall_contact.cpp
  USES city_model
  PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)
