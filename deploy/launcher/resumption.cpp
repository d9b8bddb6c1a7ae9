#include "deploy/launcher/resumption.h"

#include <iostream>

#include "base/read_log.h"
#include "clients/report/report.h"
#include "controller/storage/run_versions.h"
#include "proto/storage/output_guard.h"
#include "proto/storage/stored_files.h"

namespace throng::deploy {
namespace {

RunSettings settings_to_resume(const controller::StoredRun& stored, const GivenOptions& options,
                               Tick from) {
  RunSettings settings(stored.spec);
  const ReadLog read_log;
  apply_options(settings, options);
  settings.inputs = read_log.files();
  if (options.contains("duration") && settings.spec.duration() < from) {
    throw InputError(
        "--duration: counts from the start of the run, which has lasted {:g} s already",
        seconds_of(from));
  }
  // The command in the report must reproduce the new duration. If an option is given twice, the
  // last value counts.
  if (options.contains("duration"))
    settings.spec.add_command("--duration=" + options.at("duration"));
  if (settings.spec.duration() == from && from > 0 && stored.has_ended_cleanly())
    std::cerr << fmt::format(
        "throng: the run is at the end of its duration; `throng resume {} --duration TIME` with a "
        "longer time takes it further\n",
        stored.files.directory.string());
  return settings;
}

/// An aborted run keeps its clock settings, unless options override them. A stopped run unpauses.
void restore_clock_settings(controller::StoredRun& stored, bool was_aborted,
                            const RunSettings& settings, const GivenOptions& options) {
  proto::JournalEntry entry;
  entry.set_tick(stored.reached);
  proto::Pace& pace = *entry.mutable_pace() = stored.pace();
  if (!was_aborted || options.contains("speed") || options.contains("paused")) {
    pace.set_paused(options.contains("paused") && settings.spec.paused());
    pace.clear_step_until();
  }
  if (options.contains("speed")) pace.set_speed(settings.spec.speed());
  stored.append(entry);
}

/// In somebody else's run, a link could have the controller write to any file of the user's.
void require_plain_files(const proto::RunFiles& files) {
  for (const Path& file : files.all()) {
    // The city is only ever read or replaced, so runs may share one.
    const auto status = file == files.city() ? std::filesystem::status(file)
                                             : std::filesystem::symlink_status(file);
    if (!exists(status) || is_regular_file(status)) continue;
    throw InputError(
        "{}: is {}, and a run writes only to plain files of its own. Put one in its place, or go "
        "on in a copy: `throng resume {} --out DIR`",
        file.string(), is_symlink(status) ? "a link" : "not a file", files.directory.string());
  }
}

Tick fork_tick(const Path& directory, const std::string& at) {
  const Tick start = proto::read_spec({directory}).start();
  try {
    return at.empty() ? never : parse_time_spec(at).tick_from(start);
  } catch (const InputError& error) {
    throw InputError("--at: {}", error.what());
  }
}

}  // namespace

RunSettings reopen_run(const RunDirectory& directory, const GivenOptions& options) {
  const proto::RunFiles files{directory.path()};
  require_plain_files(files);
  proto::read_spec(files);
  // A killed cluster leaves these behind, and clients must not follow them while the run is read.
  directory.remove_cluster_files();
  controller::StoredRun stored(files.directory);
  RunSettings settings = settings_to_resume(stored, options, stored.reached);
  controller::require_no_rewrite(stored, settings.spec.duration());
  if (settings.wants_report) {
    proto::OutputGuard guard(settings.inputs);
    std::ignore = report::claim_report(guard, files.directory, settings.overwrite);
  }
  stored.quarantine_damaged_files();
  controller::note_version(stored);
  write_spec(files, settings.spec);
  restore_clock_settings(stored, !stored.has_ended_cleanly(), settings, options);
  return settings;
}

Branch::Branch(const Path& original, GivenOptions options, const std::string& at)
    : options_(std::move(options)),
      fork_(fork_tick(original, at)),
      original_(original, fork_),
      settings_(settings_to_resume(original_, options_, std::min(fork_, original_.reached))) {
  if (fork_ != never && fork_ > original_.reached)
    throw InputError("--at: the run has lasted only {:g} s", seconds_of(original_.reached));
  std::error_code ignored;
  if (settings_.out.empty() || std::filesystem::equivalent(original, settings_.out, ignored))
    throw InputError("--out: must be another directory than the run's own");
  std::ranges::copy(proto::files_of_runs(original), std::back_inserter(settings_.inputs));
  if (settings_.spec.has_city_file()) settings_.inputs.emplace_back(settings_.spec.city_file());
}

void Branch::create_in(RunDirectory& directory) const {
  directory.create_run(settings_, [this](const proto::RunFiles& files) {
    original_.branch(files, fork_);
    controller::StoredRun copy(files.directory);
    const bool was_aborted = fork_ == never && !original_.has_ended_cleanly();
    restore_clock_settings(copy, was_aborted, settings_, options_);
  });
}

}  // namespace throng::deploy
