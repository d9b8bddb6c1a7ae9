#pragma once

#include <unordered_map>

#include "agentlib/motion/bodies.h"

namespace throng::agentlib {

/// The positions of people who have spawned but are not committed yet. It prevents overlaps.
class PendingSpawns {
 public:
  void add(Vec2 point, float z) { by_cell_.emplace(CellKey::of(point), std::pair{point, z}); }

  bool anybody_within(Vec2 point, float z, float radius) const {
    return CellKey::any_row_of(point, radius, [&](std::uint32_t first, std::uint32_t last) {
      for (std::uint32_t key = first; key <= last; ++key) {
        for (auto [entry, end] = by_cell_.equal_range(key); entry != end; ++entry) {
          if (is_within(entry->second.first, entry->second.second, point, z, radius)) return true;
        }
      }
      return false;
    });
  }

 private:
  std::unordered_multimap<std::uint32_t, std::pair<Vec2, float>> by_cell_;
};

}  // namespace throng::agentlib
