#pragma once

#include <cstdint>

namespace throng::proto {

// Past these, a request is refused at once. docs/commands.md lists them for users.
inline constexpr std::uint32_t most_people = 10'000'000;
inline constexpr std::uint32_t largest_group = 10'000;
inline constexpr std::size_t longest_sentence = 2000;
inline constexpr std::size_t most_goals = 1000;
/// Times real time.
inline constexpr double slowest_clock = 0.001;
inline constexpr double fastest_clock = 1e6;
/// A year, in ticks.
inline constexpr std::uint32_t longest_wait = 315'360'000;

}  // namespace throng::proto
