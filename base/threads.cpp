#include "base/threads.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <vector>

namespace throng::inline base {

void with_threads(unsigned threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

void parallel_for(std::size_t first, std::size_t end, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  if (end - first <= grain) return work(first, end);
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see oneTBB's synchronisation, and would report a race in every loop.
  const std::size_t threads = tbb::this_task_arena::max_concurrency();
  std::vector<std::future<void>> parts;
  for (std::size_t part = 0; part < threads; ++part) {
    parts.push_back(std::async(std::launch::async, work, first + (end - first) * part / threads,
                               first + (end - first) * (part + 1) / threads));
  }
  for (std::future<void>& part : parts) {
    part.get();
  }
#else
  using Range = tbb::blocked_range<std::size_t>;
  tbb::parallel_for(Range(first, end, grain),
                    [&](const Range& range) { work(range.begin(), range.end()); });
#endif
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  std::size_t grain) {
  parallel_for(0, count, grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      work(index);
    }
  });
}

}  // namespace throng::inline base
