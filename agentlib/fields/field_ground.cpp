#include "agentlib/fields/field_ground.h"

#include "city/model/ground_raster.h"

namespace throng::agentlib {
namespace {

/// Just over half a cell, so that no wall can lie between two neighbours that are both walkable.
constexpr float min_cell_clearance = 0.51F * BlockKey::cell_size;

void paint_block(BlockKey key, const city::Atlas& atlas, GroundBlock& block) {
  const city::TileId tile =
      atlas.city().find_tile(city::TileKey::of({key.bounds().centre(), key.level}));
  if (!tile) return;
  city::GroundRaster raster(key.bounds(), BlockKey::cell_size);
  raster.paint(atlas.city().tiles[tile], atlas, atlas.overlay(), {});
  const Box near = key.bounds().grown(city::WallGrid::query_radius);
  std::optional<city::WallGrid> two_way_walls;
  if (!atlas.one_way_lines_near(near, key.level).empty())
    two_way_walls.emplace(walls_touching(near, key.level, atlas));
  const city::WallGrid& walls = two_way_walls ? *two_way_walls : atlas.walls(key.level);
  for (std::uint32_t cell = 0; cell < BlockKey::cell_count; ++cell) {
    if (raster.cells()[cell] == 0) continue;
    const float clearance = walls.clearance(key.centre_of(cell));
    block.clearance[cell] = static_cast<std::uint8_t>(floor_to_int(100 * clearance + 0.5F));
    if (clearance >= min_cell_clearance) block.tags[cell] = raster.cells()[cell];
  }
}

bool can_change_level(Position at, Level to, Vec2 joint, const city::Atlas& atlas) {
  constexpr float min_clearance = 0.25F;
  constexpr float max_step_height = 0.5F;
  const auto has_room_on = [&](Level level) {
    const city::WallGrid& walls = atlas.walls(level);
    return walls.clearance(at.point) >= min_clearance && walls.is_clear({joint, at.point});
  };
  return has_room_on(to) && has_room_on(at.level) &&
         std::abs(atlas.height_at(at) - atlas.height_at({at.point, to})) < max_step_height;
}

void add_transfers(BlockKey key, const FieldGround& ground, GroundBlock& block) {
  constexpr float joint_reach = 4;
  const Box near = key.bounds().grown(joint_reach);
  for (const city::Joint& joint : ground.atlas.city().joints) {
    const auto [one, other] = joint.levels;
    if ((one != key.level && other != key.level) || !near.contains(joint.point)) continue;
    const Level to = one == key.level ? other : one;
    const Bottleneck bottleneck = bottleneck_at(joint, ground.atlas, ground.parameters);
    for (std::uint32_t cell = 0; cell < BlockKey::cell_count; ++cell) {
      const Position at{key.centre_of(cell), key.level};
      if (block.tags[cell] != 0 && distance(at.point, joint.point) < joint_reach &&
          can_change_level(at, to, joint.point, ground.atlas))
        block.transfers.push_back({cell, to, bottleneck});
    }
  }
  std::ranges::stable_sort(block.transfers, {}, &GroundBlock::Transfer::cell);
}

}  // namespace

const GroundBlock& FieldGround::operator[](BlockKey key) {
  const auto [entry, is_new] = blocks_.try_emplace(key);
  GroundBlock& block = entry->second;
  if (!is_new) return block;
  paint_block(key, atlas, block);
  add_transfers(key, *this, block);
  // The margin takes in whatever a narrowing that crosses the block could be merged with.
  const Box near = key.bounds().grown(BlockKey::size / 2);
  BlockKey::for_each_over(near, key.level, [&](BlockKey other) {
    std::ranges::copy(narrowings_of(other), std::back_inserter(block.narrowings));
  });
  merge_bottlenecks(block.narrowings);
  std::erase_if(block.narrowings, [&](const Bottleneck& narrowing) {
    return !clip(narrowing.line, key.bounds().grown(BlockKey::cell_size));
  });
  return block;
}

const std::vector<Bottleneck>& FieldGround::narrowings_of(BlockKey key) {
  const auto [entry, is_new] = narrowings_.try_emplace(key);
  if (is_new) entry->second = narrowings_in(key, atlas, parameters);
  return entry->second;
}

void FieldGround::clear() {
  blocks_.clear();
  narrowings_.clear();
}

void FieldGround::trim() {
  constexpr std::size_t max_blocks = 8192;
  if (blocks_.size() > max_blocks) clear();
}

}  // namespace throng::agentlib
