throng_embed(stock_minds ../stock/*.toml ../stock/*.lua)
throng_library(mind_library
  SOURCES assembly.cpp library.cpp part_reader.cpp preferences.cpp
  USES agentlib)
