#include "agentlib/fields/travel_field.h"

#include <array>

namespace throng::agentlib {

namespace {

/// One of the four cells around a point.
struct Corner {
  Vec2 offset;
  float weight = 0;
  /// The cell's index in the first layer, and the number of layers.
  std::uint32_t first = 0;
  std::uint32_t layers = 0;
  /// The layer that is followed, which is not covered if there is none.
  FieldCell cell;
  std::uint32_t index = 0;
};

/// Has each corner follow the region if it can. Returns the nearest that does, or null.
const Corner* select(std::span<Corner> corners, const std::vector<FieldCell>& cells,
                     std::uint32_t region) {
  const Corner* nearest = nullptr;
  for (Corner& corner : corners) {
    for (std::uint32_t layer = 0; layer < corner.layers; ++layer) {
      const std::uint32_t index = corner.first + layer * BlockKey::cell_count;
      if (cells[index].region() != region) continue;
      std::tie(corner.cell, corner.index) = std::pair(cells[index], index);
      if (nearest == nullptr || corner.weight > nearest->weight) nearest = &corner;
    }
  }
  return nearest;
}

}  // namespace

std::uint32_t TravelField::region_of(PersonId person) const {
  const auto found = std::ranges::lower_bound(choices, std::pair(person, 0U));
  return found != choices.end() && found->first == person ? found->second : FieldCell::no_region;
}

Box TravelField::bounds() const {
  Box all;
  for (const BlockKey block : blocks) {
    all.add(block.bounds());
  }
  return all;
}

std::optional<TravelField::Sample> TravelField::sample(Position at, std::uint32_t region) const {
  const Vec2 scaled = at.point / BlockKey::cell_size - Vec2{0.5F, 0.5F};
  const int west = floor_to_int(scaled.x);
  const int south = floor_to_int(scaled.y);
  const Vec2 origin{static_cast<float>(west), static_cast<float>(south)};
  const Vec2 fraction = scaled - origin;

  std::array<Corner, 4> corners;
  const BlockKey first_block = BlockKey::locate(at.level, west, south).first;
  const auto first_layers = std::ranges::equal_range(blocks, first_block);
  const Corner* nearest_covered = nullptr;
  for (int number = 0; Corner & corner : corners) {
    const int east = number % 2;
    const int north = number++ / 2;
    const auto [block, cell] = BlockKey::locate(at.level, west + east, south + north);
    const auto layers =
        block == first_block ? first_layers : std::ranges::equal_range(blocks, block);
    const auto first =
        static_cast<std::uint32_t>(layers.begin() - blocks.begin()) * BlockKey::cell_count + cell;
    if (layers.empty() || !cells[first].is_covered()) continue;
    corner = {
        {static_cast<float>(east), static_cast<float>(north)},
        (east == 0 ? 1 - fraction.x : fraction.x) * (north == 0 ? 1 - fraction.y : fraction.y),
        first,
        static_cast<std::uint32_t>(layers.size()),
        cells[first],
        first};
    if (nearest_covered == nullptr || corner.weight > nearest_covered->weight)
      nearest_covered = &corner;
  }
  if (nearest_covered == nullptr) return std::nullopt;
  const Corner* nearest = nullptr;
  for (; nearest == nullptr && region != FieldCell::no_region; region = regions[region].next) {
    // Just before a bottleneck, some of the corners already lie beyond it.
    if (regions[region].next != FieldCell::no_region) select(corners, cells, regions[region].next);
    nearest = select(corners, cells, region);
  }
  if (nearest == nullptr) nearest = select(corners, cells, nearest_covered->cell.region());

  Sample result{.centre = (origin + nearest->offset + Vec2{0.5F, 0.5F}) * BlockKey::cell_size,
                .region = nearest->cell.region(),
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

std::vector<Position> TravelField::path_from(Position start, std::uint32_t region) const {
  constexpr int max_steps = 2000;
  constexpr int steps_per_point = 8;
  std::vector<Position> path;
  Position at = start;
  for (int step = 1; step < max_steps; ++step) {
    const std::optional<Sample> here = sample(at, region);
    if (!here || here->direction == Vec2{}) break;
    at = {at.point + here->direction * BlockKey::cell_size, here->next_level.value_or(at.level)};
    region = here->region;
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
  for (const auto& [person, region] : choices) {
    THRONG_ASSERT(region < regions.size());
  }
  THRONG_ASSERT(regions.size() <= FieldCell::no_region);
  for (std::uint32_t index = 0; const Region& region : regions) {
    THRONG_ASSERT(region.next < index || region.next == FieldCell::no_region);
    THRONG_ASSERT(region.target < targets.size() && is_in_range(region.outlet.point / 2));
    THRONG_ASSERT(region.efficiency > 0 && region.efficiency < 2);
    ++index;
  }
  for (std::uint32_t index = 0; index < cells.size(); ++index) {
    THRONG_ASSERT(!cells[index].is_covered() || cells[index].region() < regions.size());
    THRONG_ASSERT(!cells[index].changes_level() || next_levels.contains(index));
  }
}

}  // namespace throng::agentlib
