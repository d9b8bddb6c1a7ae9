throng_embed(stock_objects ../stock/*.toml ../stock/*.lua)
throng_library(object_kinds
  SOURCES datum.cpp fields.cpp kind_files.cpp kind_reader.cpp rule.cpp rule_reader.cpp shape_reader.cpp
          building_reader.cpp
  USES agentlib proto script toml)
