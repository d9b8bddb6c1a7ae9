#pragma once

#include <climits>
#include <cstdint>
#include <map>

#include "base/geometry.h"

namespace throng::city {

/// A spatial index of boxes that come and go. Each box is stored once, in the cell of its
/// south-west corner, on the finest grid whose cells are larger than it. So the cost of adding or
/// removing one does not depend on its size.
template <class Key>
class LooseGrid {
 public:
  void add(const Box& box, Key key) { boxes_.emplace(entry_of(box, key), box); }
  void remove(const Box& box, Key key) { boxes_.erase(entry_of(box, key)); }

  /// Whether `is_wanted` accepts the key of any box that overlaps `box`. The order is unspecified.
  bool any_in(const Box& box, auto&& is_wanted) const {
    for (auto next = boxes_.begin(); next != boxes_.end();) {
      const auto [scale, row, column] = next->first.first;
      const int first_row = index_of(box.low.y, scale) - 1;
      const int first_column = index_of(box.low.x, scale) - 1;
      if (row < first_row) {
        next = first_from({scale, first_row, first_column});
      } else if (row > index_of(box.high.y, scale)) {
        next = first_from({scale + 1, INT_MIN, INT_MIN});
      } else if (column < first_column) {
        next = first_from({scale, row, first_column});
      } else if (column > index_of(box.high.x, scale)) {
        next = first_from({scale, row + 1, first_column});
      } else if (next->second.overlaps(box) && is_wanted(next->first.second)) {
        return true;
      } else {
        ++next;
      }
    }
    return false;
  }
  void for_each_in(const Box& box, auto&& visit) const {
    any_in(box, [&](Key key) {
      visit(key);
      return false;
    });
  }

 private:
  /// The side of a cell is two to the power of `scale` metres.
  struct Cell {
    int scale = 0;
    int row = 0;
    int column = 0;

    friend auto operator<=>(const Cell&, const Cell&) = default;
  };

  static constexpr int min_scale = 3;
  static constexpr int max_scale = 17;

  static float side_of(int scale) { return static_cast<float>(1 << scale); }
  static int index_of(float coordinate, int scale) {
    const float limit = side_of(max_scale);
    return floor_to_int(std::max(-limit, std::min(limit, coordinate)) / side_of(scale));
  }
  static std::pair<Cell, Key> entry_of(const Box& box, Key key) {
    int scale = min_scale;
    while (scale < max_scale && std::max(box.size().x, box.size().y) >= side_of(scale)) {
      ++scale;
    }
    return {{scale, index_of(box.low.y, scale), index_of(box.low.x, scale)}, key};
  }
  auto first_from(Cell cell) const { return boxes_.lower_bound({cell, Key{}}); }

  /// `Key{}` must be the lowest key.
  std::map<std::pair<Cell, Key>, Box> boxes_;
};

}  // namespace throng::city
