#pragma once

#include <memory>
#include <unordered_map>

#include "agentlib/fields/field_ground.h"
#include "agentlib/fields/field_request.h"
#include "agentlib/interaction/zones.h"

namespace throng::agentlib {

/// The cells that one march works on. It loads a block when the march reaches it, and gives each
/// cell its cost, its people and the bottlenecks on its sides.
class MarchGrid {
 public:
  using CellId = std::uint32_t;
  static constexpr CellId no_cell = UINT32_MAX;

  /// A side's opposite differs in the lowest bit.
  enum Side : std::uint8_t { west, east, south, north };
  static constexpr std::array all_sides{west, east, south, north};

  /// One way from a cell to a target.
  struct Layer {
    FieldCell result;
    /// The cost of the whole way.
    float distance = infinity;
  };

  struct Cell {
    /// The cost of crossing the cell, in metres of free walking. Zero if nobody can.
    float cost = 0;
    /// The last offer, which saves repeating it.
    float offered_distance = infinity;
    std::uint16_t offered_by = FieldCell::no_region;
    std::uint8_t layer_count = 0;
    /// One bit for each side that a bottleneck crosses.
    std::uint8_t crossed_sides = 0;
    /// One bit for each side through which a one-way line lets nobody leave.
    std::uint8_t barred_sides = 0;
    /// People may leave closed ground, but not enter it.
    bool is_closed = false;
    bool has_people = false;
    bool has_transfer = false;
    std::array<Layer, TravelField::max_layers> layers;

    /// Returns infinity unless the region has a layer here.
    float distance_in(std::uint32_t region) const {
      for (const Layer& layer : std::span(layers).first(layer_count)) {
        if (layer.result.region() == region) return layer.distance;
      }
      return infinity;
    }
  };

  MarchGrid(const FieldRequest& request, FieldGround& ground, const Zones& zones);

  Cell& operator[](CellId id) { return block_of(id).cells[id % BlockKey::cell_count]; }
  /// Loads the block if need be, and returns its first cell.
  CellId load(BlockKey key);
  Position position_of(CellId id) {
    const BlockKey key = block_of(id).key;
    return {key.centre_of(id % BlockKey::cell_count), key.level};
  }
  /// A lower bound on the distance from the cell to the nearest user.
  float distance_to_users(CellId id) { return block_of(id).distance_to_users; }
  float distance_to_users(BlockKey key) const {
    const Vec2 centre = key.bounds().centre();
    return distance(users_.nearest_to(centre), centre) - BlockKey::size;
  }

  /// Returns `no_cell` if the neighbour's block is not loaded.
  CellId find_neighbour(CellId id, Side side) {
    constexpr CellId last = BlockKey::side - 1;
    const CellId stride = side < south ? 1 : BlockKey::side;
    const bool is_forward = (side & 1) != 0;
    const CellId along = side < south ? id & last : id >> BlockKey::side_bits & last;
    if (along != (is_forward ? last : 0)) return is_forward ? id + stride : id - stride;
    const CellId first = block_of(id).neighbours[side];
    const CellId cell = id % BlockKey::cell_count;
    if (first == no_cell) return no_cell;
    return first + (is_forward ? cell - last * stride : cell + last * stride);
  }
  /// The cell's neighbours by side, or null where a block is not loaded.
  std::array<Cell*, 4> neighbours_of(CellId id) {
    constexpr CellId last = BlockKey::side - 1;
    Cell* cell = &(*this)[id];
    if ((id & last) - 1 < last - 1 && (id >> BlockKey::side_bits & last) - 1 < last - 1)
      return {cell - 1, cell + 1, cell - BlockKey::side, cell + BlockKey::side};
    std::array<Cell*, 4> found{};
    for (const Side side : all_sides) {
      if (const CellId next = find_neighbour(id, side); next != no_cell)
        found[side] = &(*this)[next];
    }
    return found;
  }
  CellId load_neighbour(CellId id, Side side) {
    if (const CellId known = find_neighbour(id, side); known != no_cell) return known;
    load(beside(block_of(id).key, side));
    return find_neighbour(id, side);
  }

  /// Returns null unless a bottleneck crosses that side. Equal bottlenecks have one address.
  const Bottleneck* bottleneck_on(CellId id, Side side) {
    return ((*this)[id].crossed_sides >> side & 1) != 0 ? crossings_.at(id * 4 + side) : nullptr;
  }
  /// The cells of other levels that one can step to, each with its bottleneck.
  std::vector<std::pair<CellId, const Bottleneck*>> transfers_from(CellId id);
  void for_each_pedestrian_in(CellId id, auto&& visit) {
    const auto& people = block_of(id).people;
    const auto cell = id % BlockKey::cell_count;
    for (const auto& each : std::ranges::equal_range(people, cell, {}, &Occupant::cell)) {
      visit(*each.pedestrian);
    }
  }

  /// The level for each cell and region whose way changes level.
  using NextLevels = std::map<std::pair<CellId, std::uint32_t>, Level>;
  void store(const NextLevels& next_levels, TravelField& field);

 private:
  struct Occupant {
    std::uint32_t cell = 0;
    const FieldPedestrian* pedestrian = nullptr;
  };

  struct Block {
    BlockKey key;
    const GroundBlock* ground = nullptr;
    /// The first cell of the block on each side.
    std::array<CellId, 4> neighbours{no_cell, no_cell, no_cell, no_cell};
    float distance_to_users = 0;
    /// Sorted by cell.
    std::span<const Occupant> people;
    std::array<Cell, BlockKey::cell_count> cells;
  };

  static BlockKey beside(BlockKey key, Side side);
  Block& block_of(CellId id) { return *blocks_[id / BlockKey::cell_count]; }
  float weight_of(city::GroundTags tags) const;
  void set_ground_costs(Block& block) const;
  void add_crowding_costs(Block& block) const;
  void mark_bottlenecks(CellId first);
  void mark_one_way_lines(Block& block) const;
  const Bottleneck* intern(const Bottleneck& bottleneck);

  const FieldRequest& request_;
  FieldGround& ground_;
  const Zones& zones_;
  /// Indexed by the tag's bit.
  std::vector<float> tag_weights_;
  Box users_;
  std::map<BlockKey, std::vector<Occupant>> occupants_;

  std::vector<std::unique_ptr<Block>> blocks_;
  std::map<BlockKey, CellId> first_cells_;
  std::map<decltype(Bottleneck().rank()), Bottleneck> bottlenecks_;
  /// The key is four times the cell's id, plus the side.
  std::unordered_map<std::uint32_t, const Bottleneck*> crossings_;
};

}  // namespace throng::agentlib
