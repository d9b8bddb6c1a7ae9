#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/files.h"

namespace throng::smartobjects {

/// The bytes that a program may still write. It is negative once the program has written more.
using OutputAllowance = std::atomic<std::int64_t>;

/// Returns the writing end of a pipe, whose bytes a thread copies to the descriptor `target`. The
/// thread ends when all writers have closed the pipe, or when the allowance is used up.
File open_relay(int target, std::shared_ptr<OutputAllowance> allowance);

}  // namespace throng::smartobjects
