#pragma once

#include <cstdint>

namespace throng::proto {

// A request that exceeds these limits is refused at once. docs/commands.md lists them for users.
inline constexpr std::uint32_t most_people = 10'000'000;
/// In tracks, a vehicle's id is its number plus this offset, so that it differs from person ids.
inline constexpr std::uint64_t first_vehicle_id = most_people;
inline constexpr std::uint32_t largest_group = 10'000;
inline constexpr std::size_t longest_sentence = 2000;
inline constexpr std::size_t most_goals = 1000;
inline constexpr std::size_t largest_rule_file = 512 << 10;
inline constexpr std::size_t most_rules = 10'000;
inline constexpr std::size_t most_gauges = 64;
inline constexpr std::size_t most_corners_of_a_gauge = 200;
inline constexpr int most_routes_a_question = 1000;
inline constexpr std::size_t longest_key = 128;
/// The size limit of a client's request, in bytes.
inline constexpr std::size_t largest_request = 1 << 20;
/// A peer that sends a larger envelope is disconnected, so services split big payloads into chunks.
inline constexpr std::size_t largest_envelope = 4 << 20;
/// The size limit of Protocol Buffers, less room for the envelope.
inline constexpr std::size_t largest_payload = (1U << 31) - (1 << 20);
/// The limit on bytes that are queued for one peer to read.
inline constexpr std::size_t largest_backlog = 8 << 20;
/// Clock speeds are multiples of real time.
inline constexpr double slowest_clock = 0.001;
inline constexpr double fastest_clock = 1e6;
/// One year, in ticks.
inline constexpr std::uint32_t longest_wait = 315'360'000;

}  // namespace throng::proto
