#include "crowd/model/behaviour_settings.h"

#include <numbers>

namespace throng::crowd {
namespace {

// libm's exp and log vary by host. These versions use only exactly rounded operations.
constexpr int halvings = 20;
constexpr double scale = 1 << halvings;

double exponential(double power) {
  double value = 1 + power / scale;
  for (int round = 0; round < halvings; ++round) {
    value *= value;
  }
  return value;
}

double logarithm(double value) {
  for (int round = 0; round < halvings; ++round) {
    value = std::sqrt(value);
  }
  return (value - 1) * scale;
}

}  // namespace

Tick Delay::draw(Random& random) const {
  if (mean == 0 && shape == Shape::lognormal) return 0;
  const double middle = mean;
  const double deviation = spread;
  double ticks = 0;
  if (shape == Shape::normal) {
    ticks = middle + deviation * random.normal(0, 1);
  } else if (shape == Shape::uniform) {
    ticks = middle + deviation * std::numbers::sqrt3 * random.uniform(-1, 1);
  } else if (shape == Shape::lognormal) {
    const double variance = logarithm(1 + deviation * deviation / (middle * middle));
    ticks = middle * exponential(std::sqrt(variance) * random.normal(0, 1) - variance / 2);
  }
  return static_cast<Tick>(std::clamp<double>(std::round(ticks), 0, ticks_per_day));
}

}  // namespace throng::crowd
