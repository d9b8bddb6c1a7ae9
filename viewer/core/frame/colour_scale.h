#pragma once

#include "viewer/core/math/colour.h"

namespace throng::viewer {

/// The values at the ends of a logarithmic colour scale.
struct ColourScale {
  float least = 0;
  float most = 0;

  /// From 0 to 1.
  float position_of(float value) const;
};

inline constexpr ColourScale density_scale{0.003F, 5};
/// Turbulence begins where this scale turns orange.
inline constexpr ColourScale pressure_scale{0.0005F, 0.08F};

Colour colour_on_scale(float position);

}  // namespace throng::viewer
