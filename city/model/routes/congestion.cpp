#include "city/model/routes/congestion.h"

#include <utility>

#include "base/error.h"
#include "base/shape.h"

namespace throng::city {
namespace {

constexpr float free_speed = 1.3F;
/// Measured speeds below this, in metres per second, are mostly noise.
constexpr float min_reliable_speed = 0.04F;

int cell_of(float coordinate) {
  return floor_to_int(coordinate / Jam::cell_size);
}

}  // namespace

Congestion::Congestion(std::vector<Jam> jams) : jams_(std::move(jams)) {
  for (const Jam& jam : jams_) {
    if (!std::isfinite(jam.speed)) throw InputError("the speed in a jam is not a finite number");
    Block& block = blocks_[{jam.level, jam.row >> block_bits, jam.column >> block_bits}];
    block[index_of(jam.row, jam.column)] =
        std::max(free_speed / std::max(jam.speed, min_reliable_speed) - 1, 0.0F);
  }
}

bool Congestion::touches(const Box& box, Level level) const {
  if (blocks_.empty()) return false;
  const int first = cell_of(box.low.x) >> block_bits;
  const int last = cell_of(box.high.x) >> block_bits;
  for (int row = cell_of(box.low.y) >> block_bits; row <= cell_of(box.high.y) >> block_bits;
       ++row) {
    const auto next = blocks_.lower_bound({level, row, first});
    if (next != blocks_.end() && next->first <= BlockKey{level, row, last}) return true;
  }
  return false;
}

float Congestion::delay_along(const Segment& line, Level level) const {
  if (!touches(line.bounds(), level)) return 0;
  float sum = 0;
  float samples = 0;
  std::optional<BlockKey> key;
  auto block = blocks_.end();
  for_each_sample(line, Jam::cell_size / 2, [&](Vec2 point) {
    const int row = cell_of(point.y);
    const int column = cell_of(point.x);
    const BlockKey here{level, row >> block_bits, column >> block_bits};
    if (std::exchange(key, here) != here) block = blocks_.find(here);
    if (block != blocks_.end()) sum += block->second[index_of(row, column)];
    ++samples;
  });
  return sum / samples * line.length();
}

}  // namespace throng::city
