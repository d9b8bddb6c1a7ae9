throng_embed(report_style report.css)

throng_library(report
  SOURCES charts.cpp comparison.cpp figures.cpp findings.cpp map_picture.cpp markup.cpp
          place_sections.cpp report.cpp streets.cpp studies.cpp time_sections.cpp use_sections.cpp
  USES clients
  PRIVATE nlohmann_json::nlohmann_json)
