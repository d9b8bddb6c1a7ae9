#pragma once

// The keys that a scenario's crowds, groups and people have in common.

#include "base/text.h"
#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// Returns the value of the key `level`, or 0 if it is missing.
std::int32_t read_level(const TomlTable& table);
/// Parses a time into ticks. Unlike the duration of a run, the time can be zero.
std::uint32_t read_time(const TomlValue& value);
/// Accepts a place's name or kind, `[x, y]` on `level`, or `[x, y, level]`.
void read_spot(const TomlValue& value, std::int32_t level, proto::Spot& spot);

/// Gives a scheduled order or command the source of `value`, and the time `at` if there is one.
auto& schedule(const TomlValue& value, const std::optional<TomlValue>& at, auto& entry) {
  entry.set_source(to_valid_utf8(value.source()));
  if (at) entry.set_at(read_time(*at));
  return entry;
}

std::vector<std::string_view> with_behaviour_keys(std::vector<std::string_view> others);
void read_instructions(const TomlTable& table, proto::Instructions& instructions);

}  // namespace throng::deploy
