#pragma once

#include <algorithm>
#include <vector>

namespace throng::inline base {

template <class Item>
void sort_unique(std::vector<Item>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace throng::inline base
