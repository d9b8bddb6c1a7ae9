#pragma once

#include <chrono>
#include <map>
#include <span>
#include <string>

#include "base/files.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// All input to `throng run`: the run's spec, where to store the run, and how to reach it.
struct RunSettings {
  RunSettings();
  /// Only `throng replay` can make a run a replay, since that has it read a file elsewhere.
  explicit RunSettings(proto::RunSpec stored) : spec(std::move(stored)) {
    spec.clear_replay_of();
    spec.clear_replays_other_version();
  }

  proto::RunSpec spec;
  /// Empty for a new directory under `runs/`.
  Path out;
  bool overwrite = false;
  /// Every file that the settings were read from or name, for an `OutputGuard`.
  std::vector<Path> inputs;
  /// Empty for a private socket.
  std::string listen;
  /// The directory of the keys that `listen` accepts; empty if it needs no keys.
  Path keys;
  /// 0 means one rank or, with `hosts`, one rank per slot.
  std::uint32_t ranks = 0;
  Path hosts;
  /// The count includes CITY itself.
  std::uint32_t city_workers = 1;
  std::chrono::milliseconds patience = std::chrono::seconds(30);
  bool has_people = false;
  /// The GTFS feed is read once both its path and the date are known.
  Path gtfs;
  /// What the user should know before the run starts, though it can.
  std::vector<std::string> warnings;
  bool is_headless = false;
  bool wants_report = true;
  /// If seeds are given, each gets a run of its own.
  std::vector<std::uint64_t> seeds;
};

/// An option of `run`. One description serves the command line and a scenario's `[run]` table.
struct RunOption {
  std::string_view name;
  /// How the value is shown in help. Empty for a switch, whose value is `true` or `false`.
  std::string_view value_name;
  std::string_view help;
  enum class Use : std::uint8_t {
    /// The option affects ticks that have already run, so only a new run can take it.
    run,
    also_resume,
    /// The option only affects how the work is distributed.
    also_replay,
  } use = Use::run;
  /// Throws InputError. The caller adds the option's name or source location.
  void (*apply)(RunSettings& settings, const std::string& value) = nullptr;
};

std::span<const RunOption> run_options();

/// Values by option name, as typed.
using GivenOptions = std::map<std::string, std::string, std::less<>>;

/// Throws InputError, also if the options do not go together.
void apply_options(RunSettings& settings, const GivenOptions& given);

/// Returns true for `left` and false for `right`. Throws InputError.
bool is_left(const std::string& side);

/// Parses a whole number from `min` to `max`, with optional `_` between digits. Throws InputError.
std::uint64_t parse_whole_number(const std::string& value, std::uint64_t min, std::uint64_t max);

}  // namespace throng::deploy
