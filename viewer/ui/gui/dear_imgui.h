// Include Dear ImGui only through this header. It makes ImVec2 and Vec2 convert to each other.
#pragma once

#include "base/geometry.h"

#define IM_VEC2_CLASS_EXTRA                              \
  ImVec2(throng::Vec2 pixel) : x(pixel.x), y(pixel.y) {} \
  operator throng::Vec2() const {                        \
    return {x, y};                                       \
  }

#include <imgui.h>
#include <imgui_stdlib.h>
