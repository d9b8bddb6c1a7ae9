#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace throng::inline base {

/// Runs `work` with its parallel loops on exactly that many threads, even if there are fewer cores.
/// 0 is one on each core.
void with_threads(unsigned threads, const std::function<void()>& work);

/// Calls `work(first, end)` for ranges that cover those indexes, on the threads that there are. A
/// range of `grain` or fewer is not split. It throws what any of the calls throws.
void in_parallel(std::size_t first, std::size_t end, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(index)` for each index below the count.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 std::size_t grain = 1);

/// Calls `work(index, list)` for each index below the count, with a list for each `grain` of them.
/// Returns the lists in order of index, so the threads leave no trace.
template <class List>
std::vector<List> collect(std::size_t count, std::size_t grain, auto&& work) {
  std::vector<List> lists((count + grain - 1) / grain);
  in_parallel(lists.size(), [&](std::size_t task) {
    for (std::size_t index = task * grain; index < std::min(count, (task + 1) * grain); ++index) {
      work(index, lists[task]);
    }
  });
  return lists;
}

}  // namespace throng::inline base
