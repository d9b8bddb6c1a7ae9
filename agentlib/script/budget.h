#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace throng::script {

/// The limits on one call of a function. They are counts of what the script asks for, never of
/// time or of what Lua allocates. So a call fails at the same point in every process.
namespace limits {
/// A step is about one instruction of Lua's, or as much work elsewhere.
inline constexpr std::uint64_t steps_per_slice = 200'000;
inline constexpr std::uint64_t steps = 5'000'000;
inline constexpr std::size_t memory = 8 << 20;
inline constexpr std::size_t engine_calls = 10'000;
inline constexpr std::size_t text = 64 << 10;
/// For `...`, and for a function's results.
inline constexpr int values = 1000;
}  // namespace limits

/// The bytes that a call is charged for each thing that it makes. They are near Lua's own sizes.
namespace sizes {
inline constexpr std::size_t text = 24;
inline constexpr std::size_t table = 56;
inline constexpr std::size_t list_item = 16;
inline constexpr std::size_t keyed_entry = 32;
inline constexpr std::size_t function = 32;
inline constexpr std::size_t upvalue = 24;
inline constexpr std::size_t stack_frame = 256;
}  // namespace sizes

/// The steps that it takes to read or write that many bytes once.
constexpr std::uint64_t steps_for_bytes(std::size_t bytes) {
  return bytes / 32;
}

/// The steps that it can take to make a table with that many keys, if they all collide.
constexpr std::uint64_t steps_for_computed_keys(std::size_t keys) {
  return keys * keys / 256;
}

/// The steps that it takes to compare, hash or parse a string.
std::uint64_t steps_to_scan(std::string_view text);

/// What one call of a function has used. Each charge throws InputError once a limit is passed.
class Budget {
 public:
  /// Begins a slice, which is the code between two waits. It may take `allowed` steps at most.
  void begin_slice(std::uint64_t allowed);

  void charge_steps(std::uint64_t steps) {
    steps_ += steps;
    if (steps_ > limits::steps) fail_for_steps();
    charge_slice(steps);
  }
  /// For work that a replay of the call does not repeat, and so cannot count towards its total.
  void charge_slice(std::uint64_t steps) {
    slice_steps_ += steps;
    if (slice_steps_ > slice_limit_) fail_for_steps();
  }
  void charge_memory(std::size_t bytes) {
    memory_ += bytes;
    if (memory_ > limits::memory) fail_for_memory();
  }
  /// Charges the memory of a new string.
  void charge_text(std::size_t length) {
    require_text_fits(length);
    charge_memory(sizes::text + length);
  }
  static void require_text_fits(std::size_t length);

  std::uint64_t slice_steps() const { return slice_steps_; }
  std::size_t memory() const { return memory_; }

 private:
  [[noreturn]] void fail_for_steps() const;
  [[noreturn]] static void fail_for_memory();

  std::uint64_t steps_ = 0;
  std::uint64_t slice_steps_ = 0;
  std::uint64_t slice_limit_ = limits::steps_per_slice;
  std::size_t memory_ = 0;
};

}  // namespace throng::script
