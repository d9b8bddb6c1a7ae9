#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry.h"

namespace throng::inline base {

/// Square cells over a rectangle. A point outside the rectangle maps to the nearest cell.
class Grid {
 public:
  Grid() = default;
  Grid(const Box& bounds, float cell_size);

  std::size_t cell_count() const { return static_cast<std::size_t>(columns_) * rows_; }
  std::size_t cell_of(Vec2 point) const { return cell_at(column_of(point.x), row_of(point.y)); }

  void for_each_cell(const Box& box, auto&& visit) const {
    if (box.empty()) return;
    for (int row = row_of(box.low.y); row <= row_of(box.high.y); ++row) {
      for (int column = column_of(box.low.x); column <= column_of(box.high.x); ++column) {
        visit(cell_at(column, row));
      }
    }
  }

 private:
  int column_of(float x) const { return index_of(x - corner_.x, columns_); }
  int row_of(float y) const { return index_of(y - corner_.y, rows_); }
  int index_of(float offset, int count) const {
    // Unlike std::clamp, this turns a NaN into 0.
    return static_cast<int>(
        std::min(std::max(0.0F, offset * cells_per_metre_), static_cast<float>(count - 1)));
  }
  std::size_t cell_at(int column, int row) const {
    return static_cast<std::size_t>(row) * columns_ + column;
  }

  Vec2 corner_;
  float cells_per_metre_ = 1;
  int columns_ = 1;
  int rows_ = 1;
};

/// One list of items per cell, packed into a single array (compressed sparse rows).
template <class Item>
class CellLists {
 public:
  CellLists() = default;

  /// `enumerate` is called twice with a function `put(cell, item)`, and must put the same items.
  CellLists(std::size_t cell_count, auto&& enumerate) : starts_(cell_count + 2) {
    enumerate([&](std::size_t cell, const Item&) { ++starts_[cell + 2]; });
    for (std::size_t cell = 2; cell < starts_.size(); ++cell) {
      starts_[cell] += starts_[cell - 1];
    }
    items_.resize(starts_.back());
    enumerate([&](std::size_t cell, const Item& item) { items_[starts_[cell + 1]++] = item; });
  }

  std::span<const Item> operator[](std::size_t cell) const {
    return {items_.data() + starts_[cell], items_.data() + starts_[cell + 1]};
  }
  /// Prefetches a list's offset, so that a loop over many cells can overlap its cache misses.
  [[gnu::always_inline]] void prefetch_start(std::size_t cell) const {
    __builtin_prefetch(&starts_[cell]);
  }

 private:
  std::vector<std::uint32_t> starts_{0, 0, 0};
  std::vector<Item> items_;
};

/// A spatial index over a fixed list of boxes, backed by a uniform grid.
class BoxIndex {
 public:
  BoxIndex() = default;
  explicit BoxIndex(std::vector<Box> boxes);

  /// Builds an index of `bounds_of(item)` for each of `items`.
  static BoxIndex of(const auto& items, auto&& bounds_of) {
    std::vector<Box> boxes;
    boxes.reserve(items.size());
    for (const auto& item : items) {
      boxes.push_back(bounds_of(item));
    }
    return BoxIndex(std::move(boxes));
  }

  /// Returns the indices of the boxes that overlap `box`, in ascending order.
  std::vector<std::uint32_t> overlapping(const Box& box) const;

  /// Calls `visit` with the index of each box that contains the point, in ascending order.
  void for_each_at(Vec2 point, auto&& visit) const {
    for (const std::uint32_t index : cells_[grid_.cell_of(point)]) {
      if (boxes_[index].contains(point)) visit(index);
    }
  }
  bool any_at(Vec2 point, auto&& is_wanted) const {
    return std::ranges::any_of(cells_[grid_.cell_of(point)], [&](std::uint32_t index) {
      return boxes_[index].contains(point) && is_wanted(index);
    });
  }

 private:
  std::vector<Box> boxes_;
  Grid grid_;
  CellLists<std::uint32_t> cells_;
};

}  // namespace throng::inline base
