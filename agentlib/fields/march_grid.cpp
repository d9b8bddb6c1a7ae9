#include "agentlib/fields/march_grid.h"

#include <bit>
#include <numbers>

#include "agentlib/core/walking_parameters.h"

namespace throng::agentlib {
namespace {

constexpr std::array<std::pair<int, int>, 4> side_steps{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

/// Visits the column and row of each of the block's cells that the box touches.
void for_each_cell_in(const Box& box, BlockKey key, auto&& visit) {
  const Vec2 low = (box.low - key.bounds().low) / BlockKey::cell_size;
  const Vec2 high = (box.high - key.bounds().low) / BlockKey::cell_size;
  const int last_column = std::min(floor_to_int(high.x), BlockKey::side - 1);
  const int last_row = std::min(floor_to_int(high.y), BlockKey::side - 1);
  for (int row = std::max(floor_to_int(low.y), 0); row <= last_row; ++row) {
    for (int column = std::max(floor_to_int(low.x), 0); column <= last_column; ++column) {
      visit(column, row);
    }
  }
}

/// Whether the line passes between two points. The answer is the same with the points swapped.
bool separates(const Segment& line, Vec2 a, Vec2 b) {
  const Vec2 along = line.to - line.from;
  if ((cross(along, a - line.from) > 0) == (cross(along, b - line.from) > 0)) return false;
  const float share = dot(along, (a + b) / 2 - line.from);
  return share >= 0 && share <= dot(along, along);
}

/// Visits the index and side of each of the block's cells that the line parts from a neighbour.
void for_each_side_on(const Segment& line, BlockKey key, auto&& visit) {
  for_each_cell_in(line.bounds().grown(BlockKey::cell_size), key, [&](int column, int row) {
    for (const MarchGrid::Side side : MarchGrid::all_sides) {
      const auto [across, up] = side_steps[side];
      if (separates(line, key.centre_of(column, row), key.centre_of(column + across, row + up)))
        visit(static_cast<std::uint32_t>(row * BlockKey::side + column), side);
    }
  });
}

}  // namespace

MarchGrid::MarchGrid(const FieldRequest& request, FieldGround& ground, const Zones& zones)
    : request_(request), ground_(ground), zones_(zones) {
  for (const std::string& name : ground.atlas.overlay().tag_names()) {
    const auto weight = request.profile.find(name);
    tag_weights_.push_back(name == "closed"                  ? infinity
                           : weight == request.profile.end() ? 1
                                                             : weight->second);
  }
  for (const FieldPedestrian& pedestrian : request.pedestrians) {
    const auto [point, level] = pedestrian.position;
    // The cell of a person who touches a wall may not be walkable.
    constexpr float clearance = 1.3F * BlockKey::cell_size;
    const auto [key, cell] =
        BlockKey::locate({ground.atlas.walls(level).push_from_walls(point, clearance), level});
    occupants_[key].push_back({cell, &pedestrian});
    if (pedestrian.is_user) users_.add(point);
  }
  for (auto& [key, people] : occupants_) {
    std::ranges::stable_sort(people, {}, &Occupant::cell);
  }
}

BlockKey MarchGrid::beside(BlockKey key, Side side) {
  return {key.level, key.row + side_steps[side].second, key.column + side_steps[side].first};
}

MarchGrid::CellId MarchGrid::load(BlockKey key) {
  const auto first = static_cast<CellId>(blocks_.size()) * BlockKey::cell_count;
  if (const auto [known, is_new] = first_cells_.try_emplace(key, first); !is_new)
    return known->second;
  Block& block = *blocks_.emplace_back(std::make_unique<Block>(key, &ground_[key]));
  for (const Side side : all_sides) {
    const auto other = first_cells_.find(beside(key, side));
    if (other == first_cells_.end()) continue;
    block.neighbours[side] = other->second;
    block_of(other->second).neighbours[side ^ 1] = first;
  }
  block.distance_to_users = distance_to_users(key);

  set_ground_costs(block);
  add_crowding_costs(block);
  mark_bottlenecks(first);
  mark_one_way_lines(block);
  if (const auto found = occupants_.find(key); found != occupants_.end())
    block.people = found->second;
  for (const Occupant& occupant : block.people) {
    block.cells[occupant.cell].has_people = true;
  }
  for (const GroundBlock::Transfer& transfer : block.ground->transfers) {
    block.cells[transfer.cell].has_transfer = true;
  }
  return first;
}

float MarchGrid::weight_of(city::GroundTags tags) const {
  if ((tags & city::tag::not_step_free) != 0 && tag_weights_[city::tag::steps_bit] == infinity)
    return infinity;
  float weight = 1;
  for (tags &= city::tag::named; tags != 0; tags &= tags - 1) {
    weight *= tag_weights_.at(std::countr_zero(tags));
  }
  return weight;
}

void MarchGrid::set_ground_costs(Block& block) const {
  /// High enough that people leave closed ground by about the shortest way.
  constexpr float closed_weight = 5;
  const WalkingParameters& parameters = ground_.parameters;
  city::GroundTags last_tags = 0;
  float weight = 1;
  for (std::uint32_t index = 0; index < BlockKey::cell_count; ++index) {
    const city::GroundTags tags = block.ground->tags[index];
    if (tags == 0) continue;
    if (std::exchange(last_tags, tags) != tags) weight = weight_of(tags);
    const float clearance = static_cast<float>(block.ground->clearance[index]) / 100;
    const float nearness = std::max(1 - clearance / parameters.wall_cost_range, 0.0F);
    Cell& cell = block.cells[index];
    cell.is_closed = weight == infinity;
    cell.cost = BlockKey::cell_size * (cell.is_closed ? closed_weight : weight) *
                (1 + parameters.wall_cost * square(nearness));
  }
}

void MarchGrid::add_crowding_costs(Block& block) const {
  constexpr float radius = 1;
  /// The extra cost of a metre for each person per square metre who is not going anywhere.
  constexpr float standing_cost = 0.5F;
  /// Makes a person's weights add up to one over the plane.
  constexpr float peak_density = 3 / (std::numbers::pi_v<float> * square(radius));
  const auto add = [&](const FieldPedestrian& pedestrian) {
    const Vec2 point = pedestrian.position.point;
    const float peak =
        BlockKey::cell_size * peak_density *
        (pedestrian.course == Vec2{} ? standing_cost
                                     : pedestrian.slowdown * ground_.parameters.crowding_cost);
    if (peak == 0) return;
    for_each_cell_in(Box::around(point, radius), block.key, [&](int column, int row) {
      const float share =
          distance_squared(block.key.centre_of(column, row), point) / square(radius);
      float& cost = block.cells[row * BlockKey::side + column].cost;
      if (cost > 0) cost += peak * square(std::max(1 - share, 0.0F));
    });
  };
  BlockKey::for_each_over(block.key.bounds().grown(radius), block.key.level, [&](BlockKey key) {
    const auto found = occupants_.find(key);
    if (found == occupants_.end()) return;
    for (const Occupant& occupant : found->second) {
      add(*occupant.pedestrian);
    }
  });
}

const Bottleneck* MarchGrid::intern(const Bottleneck& bottleneck) {
  return &bottlenecks_.try_emplace(bottleneck.rank(), bottleneck).first->second;
}

void MarchGrid::mark_bottlenecks(CellId first) {
  Block& block = block_of(first);
  const BlockKey key = block.key;
  std::vector<Bottleneck> bottlenecks = block.ground->narrowings;
  // A barrier's range exceeds the distance from the block's centre to its corners.
  zones_.for_each_at({key.bounds().centre(), key.level}, [&](ObjectId, const Zone& zone) {
    if (zone.kind != Zone::Kind::barrier || zone.flow <= 0) return;
    const Vec2 end{0, zone.half_size.y};
    bottlenecks.push_back({{zone.from_local(-end), zone.from_local(end)}, key.level, zone.flow});
  });
  if (bottlenecks.size() > block.ground->narrowings.size()) merge_bottlenecks(bottlenecks);

  for (const Bottleneck& bottleneck : bottlenecks) {
    const Bottleneck* interned = intern(bottleneck);
    for_each_side_on(bottleneck.line, key, [&](std::uint32_t cell, Side side) {
      block.cells[cell].crossed_sides |= static_cast<std::uint8_t>(1U << side);
      crossings_.try_emplace((first + cell) * 4 + side, interned);
    });
  }
}

void MarchGrid::mark_one_way_lines(Block& block) const {
  const BlockKey key = block.key;
  for (const Segment& line :
       ground_.atlas.one_way_lines_near(key.bounds().grown(BlockKey::cell_size), key.level)) {
    for_each_side_on(line, key, [&](std::uint32_t cell, Side side) {
      if (cross(line.to - line.from, key.centre_of(cell) - line.from) > 0)
        block.cells[cell].barred_sides |= static_cast<std::uint8_t>(1U << side);
    });
  }
}

std::vector<std::pair<MarchGrid::CellId, const Bottleneck*>> MarchGrid::transfers_from(CellId id) {
  const BlockKey key = block_of(id).key;
  const CellId cell = id % BlockKey::cell_count;
  std::vector<std::pair<CellId, const Bottleneck*>> found;
  for (const GroundBlock::Transfer& transfer : std::ranges::equal_range(
           block_of(id).ground->transfers, cell, {}, &GroundBlock::Transfer::cell)) {
    found.emplace_back(load({transfer.level, key.row, key.column}) + cell,
                       intern(transfer.bottleneck));
  }
  return found;
}

void MarchGrid::store(const NextLevels& next_levels, TravelField& field) {
  for (const auto& [key, first] : first_cells_) {
    const auto& cells = block_of(first).cells;
    const std::size_t layers = std::ranges::max_element(cells, {}, &Cell::layer_count)->layer_count;
    for (std::size_t layer = 0; layer < layers; ++layer) {
      field.blocks.push_back(key);
      for (CellId id = first; const Cell& cell : cells) {
        const FieldCell result = cell.layers[layer].result;
        if (result.changes_level())
          field.next_levels[static_cast<std::uint32_t>(field.cells.size())] =
              next_levels.at({id, result.region()});
        field.cells.push_back(result);
        ++id;
      }
    }
  }
}

}  // namespace throng::agentlib
