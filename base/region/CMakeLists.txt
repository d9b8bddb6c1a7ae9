throng_library(region SOURCES region.cpp USES base PRIVATE GEOS::geos_c)
