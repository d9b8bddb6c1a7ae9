#pragma once

#include <cstdint>

namespace throng::proto {

// A request that exceeds these limits is refused at once. docs/commands.md lists them for users.
inline constexpr std::uint32_t max_people = 10'000'000;
/// In tracks, a vehicle's id is its number plus this offset, so that it differs from person ids.
inline constexpr std::uint64_t first_vehicle_id = max_people;
inline constexpr std::uint32_t max_group_size = 10'000;
inline constexpr std::size_t max_sentence_bytes = 2000;
inline constexpr std::size_t max_goals = 1000;
inline constexpr std::size_t max_rule_file_bytes = 512 << 10;
inline constexpr std::size_t max_rules = 10'000;
inline constexpr std::size_t max_gauges = 64;
inline constexpr std::size_t max_gauge_points = 200;
inline constexpr int max_routes_per_request = 1000;
inline constexpr std::size_t max_key_bytes = 128;
/// The size limit of a client's request, in bytes.
inline constexpr std::size_t max_request_bytes = 1 << 20;
/// A peer that sends a larger envelope is disconnected, so services split big payloads into chunks.
inline constexpr std::size_t max_envelope_bytes = 4 << 20;
/// The size limit of Protocol Buffers, less room for the envelope.
inline constexpr std::size_t max_payload_bytes = (1U << 31) - (1 << 20);
/// The limit on bytes that are queued for one peer to read.
inline constexpr std::size_t max_backlog_bytes = 8 << 20;
/// Clock speeds are multiples of real time.
inline constexpr double min_clock_speed = 0.001;
inline constexpr double max_clock_speed = 1e6;
/// One year, in ticks.
inline constexpr std::uint32_t max_wait_ticks = 315'360'000;

}  // namespace throng::proto
