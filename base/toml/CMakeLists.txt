throng_library(toml SOURCES table.cpp USES base PUBLIC tomlplusplus::tomlplusplus)
