#pragma once

#include <cstdint>

#include "base/geometry.h"
#include "base/time.h"

namespace throng::inline base {

using Seed = std::uint64_t;

/// A compile-time hash of what a random stream is for. Different purposes give unrelated streams.
struct Purpose {
  std::uint64_t code = 0;

  consteval Purpose(const char* name) {
    for (; *name != '\0'; ++name) {
      code = (code ^ static_cast<std::uint64_t>(*name)) * 0x100000001b3;
    }
  }
};

/// A short-lived random stream, hashed from seed, entity, tick and purpose, so that no draw depends
/// on other streams or their order. It avoids library maths, whose results vary by host.
class Random {
 public:
  constexpr Random(Seed seed, std::uint32_t entity, Tick tick, Purpose purpose)
      : state_(mix(mix(mix(seed) ^ purpose.code) ^ (std::uint64_t{entity} << 32 | tick))) {}

  constexpr std::uint32_t bits() {
    state_ += 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(mix(state_) >> 32);
  }

  /// Returns an integer from 0 to `count` - 1.
  constexpr std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(std::uint64_t{bits()} * count >> 32);
  }

  constexpr float uniform(float low = 0, float high = 1) {
    return low + (high - low) * (static_cast<float>(bits() >> 8) * 0x1p-24F);
  }

  /// Approximates a normal distribution by the sum of twelve uniform draws.
  constexpr float normal(float mean, float deviation) {
    float sum = 0;
    for (int draw = 0; draw < 12; ++draw) {
      sum += uniform();
    }
    return mean + deviation * (sum - 6);
  }

  constexpr Vec2 in(const Box& box) {
    return {uniform(box.low.x, box.high.x), uniform(box.low.y, box.high.y)};
  }

  constexpr Vec2 near(Vec2 centre, float radius) {
    Vec2 offset{1, 1};
    while (dot(offset, offset) > 1) {
      offset = in(Box::around({}, 1));
    }
    return centre + offset * radius;
  }

 private:
  /// The finaliser of SplitMix64.
  static constexpr std::uint64_t mix(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
  }

  std::uint64_t state_;
};

}  // namespace throng::inline base
