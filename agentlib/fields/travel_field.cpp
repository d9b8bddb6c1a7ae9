#include "agentlib/fields/travel_field.h"

#include <array>

namespace throng::agentlib {

std::optional<std::uint32_t> TravelField::find(BlockKey block) const {
  const auto found = std::ranges::lower_bound(blocks, block);
  if (found == blocks.end() || *found != block) return std::nullopt;
  return static_cast<std::uint32_t>(found - blocks.begin()) * BlockKey::cell_count;
}

Box TravelField::bounds() const {
  Box all;
  for (const BlockKey block : blocks) {
    all.add(block.bounds());
  }
  return all;
}

std::optional<TravelField::Sample> TravelField::sample(Position at) const {
  struct Corner {
    FieldCell cell;
    std::uint32_t index = 0;
    Vec2 offset;
    float weight = 0;
  };
  const Vec2 scaled = at.point / BlockKey::cell_size - Vec2{0.5F, 0.5F};
  const int west = floor_to_int(scaled.x);
  const int south = floor_to_int(scaled.y);
  const Vec2 origin{static_cast<float>(west), static_cast<float>(south)};
  const Vec2 fraction = scaled - origin;

  std::array<Corner, 4> corners;
  const BlockKey first_block = BlockKey::locate(at.level, west, south).first;
  const std::optional<std::uint32_t> first_start = find(first_block);
  const Corner* nearest = nullptr;
  for (int number = 0; Corner & corner : corners) {
    const int east = number % 2;
    const int north = number++ / 2;
    const auto [block, cell] = BlockKey::locate(at.level, west + east, south + north);
    const std::optional<std::uint32_t> start = block == first_block ? first_start : find(block);
    if (!start || !cells[*start + cell].is_covered()) continue;
    corner = {
        cells[*start + cell],
        *start + cell,
        {static_cast<float>(east), static_cast<float>(north)},
        (east == 0 ? 1 - fraction.x : fraction.x) * (north == 0 ? 1 - fraction.y : fraction.y)};
    if (nearest == nullptr || corner.weight > nearest->weight) nearest = &corner;
  }
  if (nearest == nullptr) return std::nullopt;

  Sample result{.centre = (origin + nearest->offset + Vec2{0.5F, 0.5F}) * BlockKey::cell_size,
                .target = &targets[regions[nearest->cell.region()].target]};
  if (nearest->cell.changes_level()) result.next_level = next_levels.at(nearest->index);
  if (nearest->cell.is_target()) return result;
  // Where two ways part, their mean would lead straight at whatever divides them.
  constexpr float max_divergence = 0.5F;
  const Vec2 own = nearest->cell.direction();
  Vec2 sum;
  for (const Corner& corner : corners) {
    const Vec2 direction = corner.cell.direction();
    if (dot(direction - own, corner.offset - nearest->offset) < max_divergence)
      sum += direction * corner.weight;
  }
  result.direction = unit(unit(sum) == Vec2{} ? own : sum);
  return result;
}

std::vector<Position> TravelField::path_from(Position start) const {
  constexpr int max_steps = 2000;
  constexpr int steps_per_point = 8;
  std::vector<Position> path;
  Position at = start;
  for (int step = 1; step < max_steps; ++step) {
    const std::optional<Sample> here = sample(at);
    if (!here || here->direction == Vec2{}) break;
    at = {at.point + here->direction * BlockKey::cell_size, here->next_level.value_or(at.level)};
    if (step % steps_per_point == 0) path.push_back(at);
  }
  path.push_back(at);
  return path;
}

void TravelField::validate_fields() const {
  THRONG_ASSERT(cells.size() == blocks.size() * BlockKey::cell_count &&
                std::ranges::is_sorted(blocks));
  for (const BlockKey block : blocks) {
    THRONG_ASSERT(is_in_range(block.bounds().low / 2));
  }
  for (const Target& target : targets) {
    THRONG_ASSERT(is_in_range(target.position.point));
  }
  for (const Region& region : regions) {
    THRONG_ASSERT(region.target < targets.size() && is_in_range(region.outlet.point / 2));
    THRONG_ASSERT(region.efficiency > 0 && region.efficiency < 2);
  }
  for (std::uint32_t index = 0; index < cells.size(); ++index) {
    THRONG_ASSERT(!cells[index].is_covered() || cells[index].region() < regions.size());
    THRONG_ASSERT(!cells[index].changes_level() || next_levels.contains(index));
  }
}

}  // namespace throng::agentlib
