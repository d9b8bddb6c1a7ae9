#pragma once

#include <functional>

namespace throng::inline base {

/// Runs `work` with its parallel loops on exactly that many threads, even if there are fewer cores.
/// 0 is one on each core.
void with_threads(unsigned threads, const std::function<void()>& work);

}  // namespace throng::inline base
