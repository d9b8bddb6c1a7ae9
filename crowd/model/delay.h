#pragma once

#include "base/random.h"

namespace throng::crowd {

/// The distribution of reaction times.
struct Delay {
  /// The values match proto::Reaction::Shape.
  enum class Shape : std::uint8_t { lognormal, normal, uniform };

  Shape shape = Shape::lognormal;
  Tick mean = 0;
  /// The standard deviation. A normal or uniform draw below zero counts as zero.
  Tick spread = 0;

  Tick draw(Random& random) const;
  THRONG_FIELDS(shape, mean, spread);
};

}  // namespace throng::crowd
