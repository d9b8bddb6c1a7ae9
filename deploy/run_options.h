#pragma once

#include <map>
#include <span>
#include <string>

#include "base/files.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// All that `throng run` is told: the run itself, and where to keep it and how to reach it.
struct RunSettings {
  RunSettings();

  proto::RunSpec spec;
  /// Empty for a new directory under `runs/`.
  Path out;
  bool overwrite = false;
  /// Empty for a private socket.
  std::string listen;
  bool has_people = false;
  bool is_headless = false;
};

/// An option of `run`. One description serves the command line and a scenario's `[run]` table.
struct RunOption {
  std::string_view name;
  /// How the value is shown in help. Empty for a switch, whose value is `true` or `false`.
  std::string_view value_name;
  std::string_view help;
  /// Whether `resume` takes it too, which it does if the ticks already run cannot depend on it.
  bool can_change_on_resume = false;
  /// Throws InputError, without saying where the value stood.
  void (*apply)(RunSettings& settings, const std::string& value) = nullptr;
};

std::span<const RunOption> run_options();

/// Values by option name, as typed.
using GivenOptions = std::map<std::string, std::string, std::less<>>;

void apply_options(RunSettings& settings, const GivenOptions& given);

/// Reads `left` or `right`. Throws InputError.
bool is_left(const std::string& side);

/// A whole number within limits, which may be written with `_` between digits. Throws InputError.
std::uint64_t parse_whole_number(const std::string& value, std::uint64_t least, std::uint64_t most);

}  // namespace throng::deploy
