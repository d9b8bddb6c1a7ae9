#include "deploy/launcher/run_directory.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <ctime>
#include <iostream>
#include <thread>

#include "base/bytes.h"
#include "base/time.h"
#include "controller/storage/run_versions.h"
#include "proto/storage/stored_files.h"

namespace throng::deploy {
namespace {

namespace fs = std::filesystem;

/// Returns whether the directory was created.
bool make_directory(const Path& path) {
  std::error_code error;
  const bool is_new = fs::create_directories(path, error);
  if (error)
    throw InputError("{}: cannot make the run directory: {}", path.string(), error.message());
  return is_new;
}

File lock_unless_running(const Path& directory) {
  File lock(directory, O_RDONLY);
  // The processes of a cluster that was just killed take a moment to release the lock.
  for (int attempts_left = 20; !lock.try_lock(); --attempts_left) {
    if (attempts_left == 0) throw InputError("{}: a cluster is running there", directory.string());
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return lock;
}

RunSettings settings_to_resume(const controller::StoredRun& stored, const GivenOptions& options,
                               Tick from) {
  RunSettings settings(stored.spec);
  apply_options(settings, options);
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
    std::cerr
        << "throng: the run is at the end of its duration; a longer --duration takes it further\n";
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

}  // namespace

Path make_fresh_directory() {
  const std::string stem =
      fmt::format("runs/{:%Y-%m-%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  Path path = stem;
  for (int number = 2; !make_directory(path); ++number) {
    path = fmt::format("{}-{}", stem, number);
  }
  return path;
}

void discard_run(const Path& directory) {
  const File lock = lock_unless_running(directory);
  for (const Path& file : proto::RunFiles{directory}.all()) {
    fs::remove(file);
  }
  std::error_code ignored;
  fs::remove(directory, ignored);
}

RunLock::RunLock(const Path& directory, const RunSettings& settings)
    : files_{directory},
      lock_(lock_unless_running(directory)),
      plain_endpoint_(settings.listen.empty() || !settings.keys.empty() ? proto::private_endpoint()
                                                                        : settings.listen) {
  proto::Announcement::check_is_free(plain_endpoint_);
  // Otherwise the run's services would connect to the process that owns the port.
  proto::require_free_port(settings.listen);
  if (settings.spec.replay_of().empty()) announcement_.emplace(plain_endpoint_);
  fs::remove(files_.cluster());  // A killed cluster leaves this file behind.
}

RunLock::~RunLock() {
  std::error_code ignored;
  fs::remove(files_.cluster(), ignored);
  proto::remove_socket_file(plain_endpoint_);
}

NewRunDirectory::NewRunDirectory(const RunSettings& settings)
    : files_{settings.out.empty() ? make_fresh_directory() : settings.out},
      backup_(path() / fmt::format("replaced-{}", getpid())) {
  make_directory(path());
  const File lock = lock_unless_running(path());
  for (const auto& entry : fs::directory_iterator(path())) {
    if (proto::is_seed_directory(entry.path()))
      throw InputError("{}: holds the runs of several seeds; choose another --out",
                       path().string());
  }
  for (const Path& file : files_.all()) {
    std::error_code ignored;
    if (fs::equivalent(file, settings.spec.city_file(), ignored)) {
      throw InputError("{}: is the input, and would be replaced; choose another --out",
                       file.string());
    }
    if (fs::exists(file) && !settings.overwrite) {
      throw InputError("{}: holds an earlier run; choose another --out, or add --overwrite",
                       path().string());
    }
  }
  for (const Path& file : files_.all()) {
    if (!fs::exists(file)) continue;
    make_directory(backup_);
    fs::rename(file, backup_ / file.filename());
  }
  proto::RunSpec spec = settings.spec;
  if (spec.id() == 0) spec.set_id(hash_bytes(spec.SerializeAsString()));
  write_single_record(files_.spec(), spec_format, spec.SerializeAsString());
}

NewRunDirectory::~NewRunDirectory() {
  std::error_code ignored;
  // The controller opens its journal once set-up is over.
  if (fs::exists(files_.journal(), ignored)) commit();
  if (is_committed_) return;
  for (const Path& file : files_.all()) {
    fs::remove(file, ignored);
    fs::rename(backup_ / file.filename(), file, ignored);
  }
  fs::remove(backup_, ignored);
  fs::remove(path(), ignored);
}

void NewRunDirectory::commit() {
  is_committed_ = true;
  std::error_code ignored;
  fs::remove_all(backup_, ignored);
}

RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options) {
  const proto::RunFiles files{directory};
  proto::read_spec(files);  // This reports a directory without a run before the lock can fail.
  const File lock = lock_unless_running(directory);
  controller::StoredRun stored(directory);
  RunSettings settings = settings_to_resume(stored, options, stored.reached);
  controller::require_no_rewrite(stored, settings.spec.duration());
  stored.quarantine_damaged_files();
  controller::note_version(stored);
  write_single_record(files.spec(), spec_format, settings.spec.SerializeAsString());
  restore_clock_settings(stored, !stored.has_ended_cleanly(), settings, options);
  return settings;
}

RunSettings branch_run_directory(const Path& directory, const GivenOptions& options,
                                 const std::string& at) {
  const Tick start = proto::read_spec({directory}).start();
  Tick fork = never;
  try {
    if (!at.empty()) fork = parse_time_spec(at).tick_from(start);
  } catch (const InputError& error) {
    throw InputError("--at: {}", error.what());
  }
  const controller::StoredRun stored(directory, fork);
  if (fork != never && fork > stored.reached)
    throw InputError("--at: the run has lasted only {:g} s", seconds_of(stored.reached));
  const Tick from = std::min(fork, stored.reached);
  RunSettings settings = settings_to_resume(stored, options, from);
  std::error_code ignored;
  if (settings.out.empty() || fs::equivalent(directory, settings.out, ignored))
    throw InputError("--out: must be another directory than the run's own");

  NewRunDirectory copy(settings);
  stored.branch({copy.path()}, fork);
  controller::StoredRun branch(copy.path());
  restore_clock_settings(branch, fork == never && !stored.has_ended_cleanly(), settings, options);
  return settings;
}

}  // namespace throng::deploy
