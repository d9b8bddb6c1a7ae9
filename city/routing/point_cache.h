#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/position.h"

namespace throng::city {

/// A direct-mapped cache for a pure function of a few points. The same points always give the same
/// answer, so no route depends on earlier queries. Each thread needs its own instance.
template <std::size_t count, class Value>
class PointCache {
 public:
  using Points = std::array<Vec2, count>;

  Value get_or_compute(const Points& points, Level level, auto&& compute) {
    if (entries_.empty()) entries_.resize(std::size_t{1} << bits);
    auto hash = static_cast<std::uint64_t>(level);
    for (const Vec2 point : points) {
      hash = (hash ^ hash >> 29 ^ std::bit_cast<std::uint64_t>(point)) * 0x9e3779b97f4a7c15;
    }
    Entry& entry = entries_[hash >> (64 - bits)];
    if (!entry.is_used || entry.level != level || entry.points != points)
      entry = {points, compute(), level, true};
    return entry.value;
  }

 private:
  static constexpr int bits = 15;

  struct Entry {
    Points points;
    Value value{};
    Level level = ground_level;
    bool is_used = false;
  };

  std::vector<Entry> entries_;
};

}  // namespace throng::city
