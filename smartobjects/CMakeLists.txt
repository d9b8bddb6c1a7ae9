throng_library(smartobjects
  SOURCES appearance.cpp automatic_door.cpp object_service.cpp objects.cpp
  USES agentlib proto)
