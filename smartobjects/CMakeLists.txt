add_subdirectory(kinds)

throng_library(smartobjects
  SOURCES commands.cpp furnishing.cpp inventory.cpp layout.cpp objects.cpp repository.cpp sensors.cpp
          wiring.cpp
          appearance.cpp deeds.cpp listing.cpp object_service.cpp plans.cpp programs.cpp queues.cpp
          field_watch.cpp script_calls.cpp buildings.cpp trade.cpp vehicles.cpp revision.cpp
  USES object_kinds)
