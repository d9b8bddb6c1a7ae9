#include "viewer/core/frame/colour_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/geometry.h"

namespace throng::viewer {

float ColourScale::position_of(float value) const {
  if (value <= least) return 0;
  return std::min(std::log(value / least) / std::log(most / least), 1.0F);
}

Colour colour_on_scale(float position) {
  constexpr std::array<Rgb, 6> stops{0x3b5bdb, 0x1ab3d6, 0x4fd05a, 0xffe030, 0xff7a1a, 0xc2003c};
  const float along = position * (stops.size() - 1);
  const std::size_t stop = std::min<std::size_t>(floor_to_int(along), stops.size() - 2);
  const float fraction = along - static_cast<float>(stop);
  return colour_of(stops.at(stop)) * (1 - fraction) + colour_of(stops.at(stop + 1)) * fraction;
}

}  // namespace throng::viewer
