throng_embed(lua_prelude prelude.lua)
throng_library(script
  SOURCES call.cpp coroutine.cpp lua_values.cpp readings.cpp sandbox.cpp value.cpp
  USES toml
  PRIVATE PkgConfig::lua)
