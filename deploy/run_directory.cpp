#include "deploy/run_directory.h"

#include <fcntl.h>
#include <fmt/chrono.h>

#include <ctime>
#include <thread>

#include "proto/message.h"
#include "proto/run_files.h"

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

void remove_run_files(const proto::RunFiles& files) {
  for (const Path& path : files.all()) {
    fs::remove(path);
  }
}

}  // namespace

Path create_run_directory(const RunSettings& settings) {
  const proto::RunFiles files{settings.out.empty() ? make_fresh_directory() : settings.out};
  make_directory(files.directory);
  const File lock = lock_unless_running(files.directory);
  for (const Path& path : files.all()) {
    std::error_code one_is_missing;
    if (fs::equivalent(path, settings.spec.city_file(), one_is_missing)) {
      throw InputError("{}: is the input, and would be replaced; choose another --out",
                       path.string());
    }
    if (fs::exists(path) && !settings.overwrite) {
      throw InputError("{}: holds an earlier run; choose another --out, or add --overwrite",
                       files.directory.string());
    }
  }
  remove_run_files(files);
  write_sole_record(files.spec(), proto::spec_format, settings.spec.SerializeAsString());
  return files.directory;
}

void discard_run_directory(const Path& directory) {
  remove_run_files({directory});
  std::error_code is_not_empty;
  fs::remove(directory, is_not_empty);
}

RunSettings reopen_run_directory(const Path& directory, const GivenOptions& options) {
  const proto::RunFiles files{directory};
  if (!fs::exists(files.spec())) throw InputError("{}: is not a run directory", directory.string());
  const File lock = lock_unless_running(directory);
  RunSettings settings;
  settings.spec = proto::parse<proto::RunSpec>(read_sole_record(files.spec(), proto::spec_format));
  settings.spec.set_paused(false);
  apply_options(settings, options);
  write_sole_record(files.spec(), proto::spec_format, settings.spec.SerializeAsString());
  fs::remove(files.cluster());  // Left by a cluster that was killed.
  return settings;
}

}  // namespace throng::deploy
