add_subdirectory(traffic)

throng_library(crowd
  SOURCES crowd_service.cpp crowds.cpp delay.cpp errands.cpp incidents.cpp journeys.cpp
          order_reader.cpp orders.cpp placement.cpp populate.cpp portrait.cpp pursuits.cpp recorder.cpp
          recruiter.cpp roster.cpp stays.cpp visits.cpp whereabouts.cpp
          gauges.cpp lookout.cpp reporter.cpp housing.cpp mind_orders.cpp mind_report.cpp
          settlers.cpp wills.cpp rides.cpp revision.cpp survey.cpp traffic_report.cpp
  USES mind traffic proto)
