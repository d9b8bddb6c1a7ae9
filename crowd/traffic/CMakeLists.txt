throng_library(traffic
  SOURCES track.cpp carriageways.cpp network.cpp conflicts.cpp crossings.cpp streets.cpp
          itinerary.cpp seniority.cpp claims.cpp lane_changes.cpp driver.cpp sightlines.cpp
          roamers.cpp line_routing.cpp lines.cpp buses.cpp passengers.cpp counters.cpp traffic.cpp
  USES agentlib)
