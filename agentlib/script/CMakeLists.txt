throng_embed(lua_prelude prelude.lua)
throng_library(script
  SOURCES coroutine.cpp lua_values.cpp sandbox.cpp value.cpp
  USES base
  PRIVATE PkgConfig::lua)
