add_subdirectory(library)

throng_library(mind
  SOURCES demons.cpp minds.cpp processes.cpp resources.cpp script_calls.cpp senses.cpp states.cpp
          revision.cpp thinking.cpp
  USES mind_library)
