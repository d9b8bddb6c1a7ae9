#include "agentlib/script/budget.h"

#include <algorithm>

#include "base/error.h"

namespace throng::script {

// Lua orders strings with one call of strcoll for each zero byte.
std::uint64_t steps_to_scan(std::string_view text) {
  const std::size_t first_zero = text.find('\0');
  if (first_zero == std::string_view::npos) return steps_for_bytes(text.size());
  return steps_for_bytes(text.size()) + std::ranges::count(text.substr(first_zero), '\0');
}

void Budget::begin_slice(std::uint64_t allowed) {
  slice_steps_ = 0;
  slice_limit_ = std::min(allowed, limits::steps_per_slice);
}

void Budget::require_text_fits(std::size_t length) {
  if (length > limits::text)
    throw InputError("a text can take at most {} KiB of memory", limits::text >> 10);
}

void Budget::fail_for_steps() const {
  if (steps_ > limits::steps)
    throw InputError("one call of a function can run at most {} instructions", limits::steps);
  if (slice_limit_ < limits::steps_per_slice)
    throw InputError("its calls have run more instructions than their allowance");
  throw InputError("it has run {} instructions without waiting", limits::steps_per_slice);
}

void Budget::fail_for_memory() {
  throw InputError("one call of a function can use at most {} MiB of memory", limits::memory >> 20);
}

}  // namespace throng::script
