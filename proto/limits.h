#pragma once

#include <cstdint>

namespace throng::proto {

// Past these, a request is refused at once. docs/commands.md lists them for users.
inline constexpr std::uint32_t most_people = 10'000'000;
/// In tracks, a vehicle's id is its number and this, so that no person has the same.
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
/// Bytes in a client's envelope.
inline constexpr std::size_t largest_request = 1 << 20;
/// Whoever sends an envelope over this size is disconnected, so a service sends more in pieces.
inline constexpr std::size_t largest_envelope = 4 << 20;
/// Protocol Buffers' own limit, less room for an envelope.
inline constexpr std::size_t largest_payload = (1U << 31) - (1 << 20);
/// Bytes that wait for one peer to read them.
inline constexpr std::size_t largest_backlog = 8 << 20;
/// Times real time.
inline constexpr double slowest_clock = 0.001;
inline constexpr double fastest_clock = 1e6;
/// A year, in ticks.
inline constexpr std::uint32_t longest_wait = 315'360'000;

}  // namespace throng::proto
