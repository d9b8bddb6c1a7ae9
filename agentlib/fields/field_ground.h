#pragma once

#include "agentlib/fields/bottlenecks.h"

namespace throng::agentlib {

/// What a field needs to know of the city in one block.
struct GroundBlock {
  /// A cell in which one can step onto another level.
  struct Transfer {
    std::uint32_t cell = 0;
    Level level = ground_level;
    Bottleneck bottleneck;
  };

  /// Zero where nobody can walk. Both arrays are indexed by cell.
  std::array<city::GroundTags, BlockKey::cell_count> tags{};
  /// The distance to the nearest wall, in centimetres up to 100.
  std::array<std::uint8_t, BlockKey::cell_count> clearance{};
  /// Those that may cross the block.
  std::vector<Bottleneck> narrowings;
  /// Sorted by cell.
  std::vector<Transfer> transfers;
};

/// Rasterises the city as fields reach it, and keeps the blocks. It changes no result.
class FieldGround {
 public:
  FieldGround(const city::Atlas& city_atlas, const WalkingParameters& walking)
      : atlas(city_atlas), parameters(walking) {}

  /// The reference is valid until one of the next two calls.
  const GroundBlock& operator[](BlockKey key);
  /// Call this after every change to the city.
  void clear();
  /// Bounds the memory.
  void trim();

  const city::Atlas& atlas;
  const WalkingParameters& parameters;

 private:
  const std::vector<Bottleneck>& narrowings_of(BlockKey key);

  std::map<BlockKey, GroundBlock> blocks_;
  std::map<BlockKey, std::vector<Bottleneck>> narrowings_;
};

}  // namespace throng::agentlib
