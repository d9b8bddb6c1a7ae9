#include "deploy/run_directory.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <ctime>
#include <thread>

#include "base/time.h"
#include "proto/message.h"

namespace throng::deploy {
namespace {

namespace fs = std::filesystem;

/// Returns whether it is new.
bool make_directory(const Path& path) {
  std::error_code error;
  const bool is_new = fs::create_directories(path, error);
  if (error)
    throw InputError("{}: cannot make the run directory: {}", path.string(), error.message());
  return is_new;
}

Path make_fresh_directory() {
  const std::string stem =
      fmt::format("runs/{:%Y-%m-%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
  Path path = stem;
  for (int number = 2; !make_directory(path); ++number) {
    path = fmt::format("{}-{}", stem, number);
  }
  return path;
}

File lock_unless_running(const Path& directory) {
  File lock(directory, O_RDONLY);
  // The processes of a cluster that was just killed take a moment to let go.
  for (int attempts_left = 20; !lock.try_lock(); --attempts_left) {
    if (attempts_left == 0) throw InputError("{}: a cluster is running there", directory.string());
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return lock;
}

/// How far a stored run has got, as far as its summary tells.
Tick ticks_run(const proto::RunFiles& files) {
  if (!fs::exists(files.summary())) return 0;
  const auto summary = nlohmann::json::parse(read_file(files.summary()), nullptr, false);
  return summary.is_object() ? summary.value("ticks", Tick{0}) : 0;
}

}  // namespace

NewRunDirectory::NewRunDirectory(const RunSettings& settings)
    : files_{settings.out.empty() ? make_fresh_directory() : settings.out},
      set_aside_(path() / fmt::format("replaced-{}", getpid())) {
  make_directory(path());
  const File lock = lock_unless_running(path());
  for (const Path& file : files_.all()) {
    std::error_code one_is_missing;
    if (fs::equivalent(file, settings.spec.city_file(), one_is_missing)) {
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
    make_directory(set_aside_);
    fs::rename(file, set_aside_ / file.filename());
  }
  write_sole_record(files_.spec(), proto::spec_format, settings.spec.SerializeAsString());
}

NewRunDirectory::~NewRunDirectory() {
  if (is_kept_) return;
  std::error_code is_missing_or_not_empty;
  for (const Path& file : files_.all()) {
    fs::remove(file, is_missing_or_not_empty);
    fs::rename(set_aside_ / file.filename(), file, is_missing_or_not_empty);
  }
  fs::remove(set_aside_, is_missing_or_not_empty);
  fs::remove(path(), is_missing_or_not_empty);
}

void NewRunDirectory::keep() {
  is_kept_ = true;
  fs::remove_all(set_aside_);
}

RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options) {
  const proto::RunFiles files{directory};
  if (!fs::exists(files.spec())) throw InputError("{}: is not a run directory", directory.string());
  const File lock = lock_unless_running(directory);
  RunSettings settings;
  settings.spec = proto::parse<proto::RunSpec>(read_sole_record(files.spec(), proto::spec_format));
  settings.spec.set_paused(false);
  apply_options(settings, options);
  if (options.contains("duration") && settings.spec.duration() < ticks_run(files)) {
    throw InputError(
        "--duration: counts from the start of the run, which has lasted {:g} s already",
        seconds_of(ticks_run(files)));
  }
  write_sole_record(files.spec(), proto::spec_format, settings.spec.SerializeAsString());
  fs::remove(files.cluster());  // Left by a cluster that was killed.
  return settings;
}

}  // namespace throng::deploy
