#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agentlib/bodies.h"
#include "agentlib/ranks.h"

namespace throng::agentlib {

/// A row of the bodies' grid.
using Row = std::uint32_t;

inline Row row_of(float y) {
  return CellKey::of({0, y}) / CellKey::row_step;
}

/// How much work a rank has.
struct Load {
  /// People, by row. Somebody without a body counts for a fraction.
  std::vector<std::pair<Row, float>> rows;
  /// What their steering and moving took since the last report.
  float seconds = 0;

  static auto fields(auto& self) { return std::tie(self.rows, self.seconds); }
};

/// Which rank has which ground: each a band of rows, from south to north. Bodies are sorted by row,
/// so a rank's own are one run of memory, with its neighbours' strips before and behind.
class Territories {
 public:
  /// A rank sees the bodies this far beyond its borders. That is as far as anybody looks, but for
  /// their companions and leaders.
  static constexpr float strip = 3.25F;
  /// No band is narrower, so a strip lies within one neighbour's.
  static constexpr Row rows_in_a_strip = 2;
  static_assert(rows_in_a_strip * model::neighbour_range > strip);

  Rank owner_of(Row row) const {
    return static_cast<Rank>(std::ranges::upper_bound(borders_, row) - borders_.begin());
  }
  Rank owner_at(float y) const { return owner_of(row_of(y)); }
  /// Its first row, and the one after its last.
  std::pair<Row, Row> rows_of(Rank rank) const;

  /// With a load for each rank. Nothing if they are even enough as they are.
  std::optional<Territories> rebalanced(std::span<const Load> loads) const;

  static auto fields(auto& self) { return std::tie(self.borders_); }

 private:
  /// The first row of each rank but the lead. With none, the lead has all the ground.
  std::vector<Row> borders_;
};

}  // namespace throng::agentlib
