#include "base/threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace throng::inline base {

void with_threads(unsigned threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

}  // namespace throng::inline base
