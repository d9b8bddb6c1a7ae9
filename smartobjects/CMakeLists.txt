throng_library(smartobjects SOURCES automatic_door.cpp object_service.cpp objects.cpp USES agentlib proto)
