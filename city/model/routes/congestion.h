#pragma once

#include <array>
#include <map>
#include <vector>

#include "base/position.h"

namespace throng::city {

/// A grid cell where people are crowded and move slowly.
struct Jam {
  static constexpr float cell_size = 2;

  Level level = ground_level;
  std::int32_t row = 0;
  std::int32_t column = 0;
  /// The density is in people per square metre, and the speed in metres per second.
  float density = 0;
  float speed = 0;

  THRONG_FIELDS(level, row, column, density, speed);
};

/// The extra route cost caused by the jams of one moment.
class Congestion {
 public:
  /// Throws InputError if a speed is not finite.
  explicit Congestion(std::vector<Jam> jams = {});

  const std::vector<Jam>& jams() const { return jams_; }
  /// Returns true if the box contains a jam. A jam near the box can also give true.
  bool touches(const Box& box, Level level) const;
  /// The time lost along a line, expressed as the metres that could be walked in that time.
  float delay_along(const Segment& line, Level level) const;

 private:
  static constexpr int block_bits = 3;
  static constexpr int block_cells = 1 << block_bits;
  using BlockKey = std::tuple<Level, int, int>;
  /// The extra cost per metre in each cell, in row-major order.
  using Block = std::array<float, std::size_t{block_cells} * block_cells>;

  static std::size_t index_of(int row, int column) {
    return (row & (block_cells - 1)) * block_cells + (column & (block_cells - 1));
  }

  std::vector<Jam> jams_;
  std::map<BlockKey, Block> blocks_;
};

}  // namespace throng::city
