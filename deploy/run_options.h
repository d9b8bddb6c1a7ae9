#pragma once

#include <chrono>
#include <map>
#include <span>
#include <string>

#include "base/files.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// All that `throng run` is told: the run itself, and where to keep it and how to reach it.
struct RunSettings {
  RunSettings();
  /// Whoever resumes a run need not be who started it, so programs must be allowed anew.
  explicit RunSettings(proto::RunSpec stored) : spec(std::move(stored)) {
    spec.clear_allowed_programs();
  }

  proto::RunSpec spec;
  /// Empty for a new directory under `runs/`.
  Path out;
  bool overwrite = false;
  /// Empty for a private socket.
  std::string listen;
  /// The directory of the keys that `listen` takes; empty if it takes none.
  Path keys;
  /// 0 for one, or with `hosts` one for each slot.
  std::uint32_t ranks = 0;
  Path hosts;
  /// Counting CITY itself.
  std::uint32_t city_workers = 1;
  std::chrono::milliseconds patience = std::chrono::seconds(30);
  bool has_people = false;
  bool has_cars = false;
  bool has_bicycles = false;
  /// The feed is read once both of these are known.
  Path gtfs;
  std::string date;
  bool is_headless = false;
  bool wants_report = true;
  /// If there are any, each gets a run of its own.
  std::vector<std::uint64_t> seeds;
};

/// An option of `run`. One description serves the command line and a scenario's `[run]` table.
struct RunOption {
  std::string_view name;
  /// How the value is shown in help. Empty for a switch, whose value is `true` or `false`.
  std::string_view value_name;
  std::string_view help;
  enum class Use : std::uint8_t {
    /// The ticks that have been run depend on it.
    run,
    also_resume,
    /// It only says how the work is shared out.
    also_replay,
  } use = Use::run;
  /// Throws InputError, without saying where the value stood.
  void (*apply)(RunSettings& settings, const std::string& value) = nullptr;
};

std::span<const RunOption> run_options();

/// Values by option name, as typed.
using GivenOptions = std::map<std::string, std::string, std::less<>>;

/// Throws InputError, also if the options do not go together.
void apply_options(RunSettings& settings, const GivenOptions& given);

/// Puts the feed that the options name into the run. Throws InputError.
void read_feed(RunSettings& settings);

/// Reads `left` or `right`. Throws InputError.
bool is_left(const std::string& side);

/// A whole number within limits, which may be written with `_` between digits. Throws InputError.
std::uint64_t parse_whole_number(const std::string& value, std::uint64_t least, std::uint64_t most);

}  // namespace throng::deploy
