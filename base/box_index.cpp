#include "base/box_index.h"

namespace throng::inline base {

Grid::Grid(const Box& bounds, float cell_size) : cells_per_metre_(1 / cell_size) {
  if (bounds.empty()) return;
  corner_ = bounds.low;
  columns_ = floor_to_int(bounds.size().x / cell_size) + 1;
  rows_ = floor_to_int(bounds.size().y / cell_size) + 1;
}

BoxIndex::BoxIndex(std::vector<Box> boxes) : boxes_(std::move(boxes)) {
  constexpr float cell_size = 32;  // About the size of a building.
  Box bounds;
  for (const Box& box : boxes_) {
    bounds.add(box);
  }
  grid_ = Grid(bounds, cell_size);
  cells_ = CellLists<std::uint32_t>(grid_.cell_count(), [&](auto&& put) {
    for (std::uint32_t index = 0; index < boxes_.size(); ++index) {
      grid_.for_each_cell(boxes_[index], [&](std::size_t cell) { put(cell, index); });
    }
  });
}

std::vector<std::uint32_t> BoxIndex::overlapping(const Box& box) const {
  std::vector<std::uint32_t> found;
  grid_.for_each_cell(box, [&](std::size_t cell) {
    for (const std::uint32_t index : cells_[cell]) {
      if (boxes_[index].overlaps(box)) found.push_back(index);
    }
  });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace throng::inline base
