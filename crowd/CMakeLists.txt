throng_library(crowd
  SOURCES crowd_service.cpp crowds.cpp detours.cpp errands.cpp placement.cpp populate.cpp recorder.cpp
  USES agentlib proto)
