#pragma once

#include <osg/Vec4f>

#include <span>

#include "base/random.h"
#include "city/model/scene.h"

namespace throng::viewer {

using city::Rgb;
/// Red, green, blue and opacity from 0 to 1, gamma-encoded for the screen.
using Colour = osg::Vec4f;

inline Colour colour_of(Rgb rgb, float opacity = 1) {
  const auto channel = [&](int shift) { return static_cast<float>(rgb >> shift & 0xff) / 255; };
  return {channel(16), channel(8), channel(0), opacity};
}

inline Colour shaded(const Colour& colour, float factor) {
  return {colour.r() * factor, colour.g() * factor, colour.b() * factor, colour.a()};
}

inline Colour random_colour(std::span<const Rgb> palette, Random& random) {
  return colour_of(palette[random.below(palette.size())]);
}

}  // namespace throng::viewer
