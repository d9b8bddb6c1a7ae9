#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agentlib/motion/bodies.h"
#include "agentlib/partition/ranks.h"

namespace throng::agentlib {

/// A row of the bodies' grid.
using Row = std::uint32_t;

inline Row row_of(float y) {
  return CellKey::of({0, y}) / CellKey::row_step;
}

/// How much work a rank has.
struct RankLoad {
  /// The number of people in each row. A person without a body counts as a fraction.
  std::vector<std::pair<Row, float>> rows;
  /// The time spent on steering and moving since the last report.
  float seconds = 0;

  THRONG_FIELDS(rows, seconds);
};

/// Divides the ground among ranks as bands of rows, from south to north. Bodies are sorted by row,
/// so a rank's own are contiguous in memory, with the halo bodies before and after them.
class Partition {
 public:
  /// A rank sees the bodies this many metres beyond its borders. Nobody looks farther, except at
  /// companions and leaders.
  static constexpr float halo = 3.25F;
  /// The minimum height of a band, so that a halo lies within a single neighbour's band.
  static constexpr Row halo_rows = 2;
  static_assert(halo_rows * model::neighbour_range > halo);

  Rank owner_of(Row row) const {
    return static_cast<Rank>(std::ranges::upper_bound(borders_, row) - borders_.begin());
  }
  Rank owner_at(float y) const { return owner_of(row_of(y)); }
  /// The rank's rows, as a half-open range.
  std::pair<Row, Row> rows_of(Rank rank) const;

  /// Takes one load for each rank. Returns nothing if the ranks are balanced well enough.
  std::optional<Partition> rebalanced(std::span<const RankLoad> loads) const;

  THRONG_FIELDS(borders_);

 private:
  /// The first row of each rank but the lead. If it is empty, the lead owns all the ground.
  std::vector<Row> borders_;
};

}  // namespace throng::agentlib
