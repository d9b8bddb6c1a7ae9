#pragma once

#include <map>
#include <vector>

#include "base/id.h"
#include "base/position.h"

namespace throng::agentlib {

/// Names a square block of a field's cells. All fields share one grid, which has no bounds.
struct BlockKey {
  static constexpr float cell_size = 0.2F;
  static constexpr int side_bits = 5;
  static constexpr int side = 1 << side_bits;
  static constexpr std::uint32_t cell_count = side * side;
  static constexpr float size = side * cell_size;

  Level level = ground_level;
  std::int32_t row = 0;
  std::int32_t column = 0;

  /// The block that holds a position, and the index of its cell there.
  static std::pair<BlockKey, std::uint32_t> locate(Position at) {
    return locate(at.level, floor_to_int(at.point.x / cell_size),
                  floor_to_int(at.point.y / cell_size));
  }
  /// The same for a cell, counted from the origin.
  static std::pair<BlockKey, std::uint32_t> locate(Level on, int east, int north) {
    return {{on, north >> side_bits, east >> side_bits},
            static_cast<std::uint32_t>((north & (side - 1)) * side + (east & (side - 1)))};
  }
  /// Visits the key of each block that the box touches, in ascending order.
  static void for_each_over(const Box& box, Level on, auto&& visit) {
    if (box.empty()) return;
    const BlockKey first = locate({box.low, on}).first;
    const BlockKey last = locate({box.high, on}).first;
    for (std::int32_t north = first.row; north <= last.row; ++north) {
      for (std::int32_t east = first.column; east <= last.column; ++east) {
        visit(BlockKey{on, north, east});
      }
    }
  }

  /// The cell may lie outside the block. Every block gives the same bits for the same cell.
  Vec2 centre_of(int east, int north) const {
    return Vec2{static_cast<float>(column * side + east) + 0.5F,
                static_cast<float>(row * side + north) + 0.5F} *
           cell_size;
  }
  Vec2 centre_of(std::uint32_t cell) const {
    return centre_of(static_cast<int>(cell % side), static_cast<int>(cell / side));
  }
  Box bounds() const {
    const Vec2 corner{static_cast<float>(column), static_cast<float>(row)};
    return {corner * size, (corner + Vec2{1, 1}) * size};
  }

  friend auto operator<=>(BlockKey, BlockKey) = default;
  THRONG_FIELDS(level, row, column);
};

/// One cell of a field, packed into a word.
struct FieldCell {
  static constexpr std::uint32_t no_region = 0x7fff;

  std::uint32_t bits = no_region;

  /// `direction` is a unit vector, or zero in a target.
  static FieldCell of(std::uint32_t region, Vec2 direction, bool changes_level) {
    const auto byte_of = [](float part) {
      return static_cast<std::uint32_t>(floor_to_int(part * unit_length + 0.5F)) & 0xff;
    };
    return {byte_of(direction.x) << 24 | byte_of(direction.y) << 16 |
            (changes_level ? level_bit : 0) | region};
  }
  bool is_covered() const { return region() != no_region; }
  bool is_target() const { return bits >> 16 == 0; }
  bool changes_level() const { return (bits & level_bit) != 0; }
  std::uint32_t region() const { return bits & no_region; }
  Vec2 direction() const {
    return Vec2{static_cast<float>(static_cast<std::int8_t>(bits >> 24)),
                static_cast<float>(static_cast<std::int8_t>(bits >> 16))} /
           unit_length;
  }
  THRONG_STORED_AS(bits);

 private:
  static constexpr std::uint32_t level_bit = 0x8000;
  static constexpr float unit_length = 127;
};

/// The ways to a set of targets, and which of them each user takes. A cell has a direction for each
/// of the quickest few ways from it, one in each layer.
class TravelField {
 public:
  static constexpr std::size_t max_layers = 3;

  /// Where a field ends: a place, one of its doors, or else a point on the routes of its users.
  struct Target {
    PlaceId place;
    EntranceId entrance;
    Position position;

    THRONG_FIELDS(place, entrance, position);
  };

  /// The cells with a way that leads next through one bottleneck, or straight to one target.
  struct Region {
    /// The position of that bottleneck or target, by which the next march recognises the region.
    Position outlet;
    std::uint32_t target = 0;
    /// The region beyond the bottleneck, which has a lower index.
    std::uint32_t next = FieldCell::no_region;
    /// The flow that has been seen under load, as a share of the bottleneck's expected capacity.
    float efficiency = 1;

    THRONG_FIELDS(outlet, target, next, efficiency);
  };

  struct Sample {
    /// A unit vector, or zero in a target.
    Vec2 direction;
    /// The centre of the nearest covered cell.
    Vec2 centre;
    std::uint32_t region = 0;
    const Target* target = nullptr;
    /// Set where the way continues on another level.
    std::optional<Level> next_level;
  };

  /// The region that the person was given, or `FieldCell::no_region`.
  std::uint32_t region_of(PersonId person) const;
  /// The way of that region, or else of one beyond it, or else the quickest. Returns nothing where
  /// the field does not reach.
  std::optional<Sample> sample(Position at, std::uint32_t region) const;
  /// The way from there, in steps of a metre or two.
  std::vector<Position> path_from(Position start, std::uint32_t region) const;
  Box bounds() const;

  std::vector<Target> targets;
  std::vector<Region> regions;
  /// Each user and their region, in order of id.
  std::vector<std::pair<PersonId, std::uint32_t>> choices;
  /// Sorted. A block is listed once for each layer that it has.
  std::vector<BlockKey> blocks;
  /// The cells of each block in turn, row by row.
  std::vector<FieldCell> cells;
  /// By index, for each cell that changes level.
  std::map<std::uint32_t, Level> next_levels;

  /// Whether any two ways compete for people.
  bool has_choice = false;

  void validate_fields() const;
  THRONG_FIELDS(targets, regions, choices, blocks, cells, next_levels, has_choice);
};

}  // namespace throng::agentlib
