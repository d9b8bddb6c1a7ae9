#include "deploy/launcher/run_directory.h"

#include <fcntl.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <thread>

#include "base/atomic_file.h"
#include "base/bytes.h"
#include "base/error.h"
#include "migration/run/stranded_runs.h"
#include "proto/storage/output_guard.h"
#include "proto/storage/run_replacement.h"

namespace throng::deploy {
namespace {

/// Returns whether the directory was created.
bool make_directory(const Path& path) {
  std::error_code error;
  const bool is_new = std::filesystem::create_directories(path, error);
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

bool is_any_there(const std::vector<Path>& files) {
  return std::ranges::any_of(
      files, [](const Path& file) { return exists(std::filesystem::symlink_status(file)); });
}

/// A run that has lost all its results has no address, which goes when a run ends.
bool was_killed_in_set_up(const proto::RunFiles& run) {
  std::vector<Path> results = run.all();
  for (const Path& file : {run.spec(), run.city(), run.trace(), run.cluster_address()}) {
    std::erase(results, file);
  }
  return std::filesystem::exists(run.cluster_address()) && !is_any_there(results);
}

/// The spec goes last, so that what a kill leaves is still known for a run.
void remove_run(const proto::RunFiles& files) {
  std::error_code ignored;
  for (const Path& file : files.all()) {
    if (file != files.spec()) std::filesystem::remove(file, ignored);
  }
  std::filesystem::remove(files.spec(), ignored);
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

Path make_run_directory(const RunSettings& settings) {
  if (settings.out.empty()) return make_fresh_directory();
  make_directory(settings.out);
  return settings.out;
}

bool holds_run(const Path& directory) {
  const proto::RunFiles run{directory};
  return !was_killed_in_set_up(run) &&
         is_any_there({run.spec(), run.city(), run.journal(), run.journal_end(), run.checkpoint(),
                       run.previous_checkpoint(), run.fingerprints(), run.recording(), run.events(),
                       run.measures()});
}

void discard_run(const Path& directory) {
  const RunDirectory locked(directory);
  remove_run({directory});
  if (holds_run(directory)) throw Failure("{}: cannot remove the earlier run", directory.string());
  std::error_code holds_other_files;
  std::filesystem::remove(directory, holds_other_files);
}

void write_spec(const proto::RunFiles& files, proto::RunSpec spec) {
  spec.clear_allowed_programs();
  if (spec.id() == 0) spec.set_id(hash_bytes(spec.SerializeAsString()));
  write_single_record(files.spec(), spec_format, spec.SerializeAsString());
}

RunDirectory::RunDirectory(const Path& path) : lock_(lock_unless_running(path)), pinned_(path) {
  proto::settle_replacement(path);
  std::filesystem::remove_all(proto::staged_files(path).directory);
  AtomicFile::remove_abandoned(path);
  migration::restore_stranded_runs(path);
  for (const Path& folder : migration::stranded_runs(path)) {
    std::cerr << fmt::format(
        "throng: {}: holds an earlier run, which --overwrite has replaced; delete it if you do not "
        "need it\n",
        folder.string());
  }
}

RunDirectory::~RunDirectory() {
  if (!is_in_place()) return;
  std::error_code ignored;
  std::filesystem::remove_all(proto::staged_files(path()).directory, ignored);
  // The controller opens its journal once set-up is over, and its fingerprints after that.
  const proto::RunFiles run{path()};
  if (!is_first_run_ || std::filesystem::exists(run.journal(), ignored) ||
      std::filesystem::exists(run.fingerprints(), ignored))
    return;
  remove_run(run);
  std::filesystem::remove(path(), ignored);
}

proto::RunFiles RunDirectory::files() const {
  return proto::current_files(path());
}

void RunDirectory::create_run(const RunSettings& settings,
                              const std::function<void(const proto::RunFiles&)>& fill) {
  for (const auto& entry : std::filesystem::directory_iterator(path())) {
    if (proto::is_seed_directory(entry.path()))
      throw InputError("{}: holds the runs of several seeds; choose another --out",
                       path().string());
  }
  proto::OutputGuard(settings.inputs).claim_run(path(), settings.overwrite);
  remove_cluster_files();
  is_first_run_ = !is_any_there(proto::RunFiles{path()}.all());

  const proto::RunFiles staged = proto::staged_files(path());
  make_directory(staged.directory);
  write_spec(staged, settings.spec);
  if (fill) fill(staged);
  // An earlier run makes way only when the controller has set up the new one.
  if (is_first_run_) proto::accept_staged_run(path());
}

void RunDirectory::discard_unstarted_run() const {
  if (was_killed_in_set_up({path()})) remove_run({path()});
}

void RunDirectory::remove_cluster_files() const {
  if (!is_in_place()) return;
  std::error_code ignored;
  std::filesystem::remove(proto::RunFiles{path()}.cluster(), ignored);
  std::filesystem::remove(proto::RunFiles{path()}.cluster_address(), ignored);
}

}  // namespace throng::deploy
