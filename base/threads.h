#pragma once

#include <functional>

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

}  // namespace throng::inline base
