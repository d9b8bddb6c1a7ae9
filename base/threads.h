#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace throng::inline base {

/// Runs `work` with its parallel loops on exactly that many threads, even if there are fewer cores.
/// Zero means one thread per core.
void with_threads(unsigned threads, const std::function<void()>& work);

/// Calls `work(first, end)` in parallel on sub-ranges that cover the given range. A range of at
/// most `grain` indices is not split. An exception from any call is rethrown.
void parallel_for(std::size_t first, std::size_t end, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(index)` in parallel for each index below `count`.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t grain = 1);

/// Calls `work(index, list)` for each index below `count`, with one list per `grain` indices.
/// Returns the lists in index order, so the result does not depend on the number of threads.
template <class List>
std::vector<List> parallel_collect(std::size_t count, std::size_t grain, auto&& work) {
  std::vector<List> lists((count + grain - 1) / grain);
  parallel_for(lists.size(), [&](std::size_t task) {
    for (std::size_t index = task * grain; index < std::min(count, (task + 1) * grain); ++index) {
      work(index, lists[task]);
    }
  });
  return lists;
}

}  // namespace throng::inline base
