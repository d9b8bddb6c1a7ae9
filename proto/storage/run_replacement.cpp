#include "proto/storage/run_replacement.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "migration/run/stranded_runs.h"

namespace throng::proto {
namespace {

RunFiles accepted_files(const Path& directory) {
  return {directory / ".new-run-accepted"};
}

/// In somebody else's run, a link could lead to any folder.
bool is_real_folder(const Path& path) {
  std::error_code ignored;
  return is_directory(std::filesystem::symlink_status(path, ignored));
}

void sync_folder(const Path& path) {
  File(path, O_RDONLY).sync();
}

void move_accepted_run_in(const Path& directory) {
  namespace fs = std::filesystem;
  const RunFiles accepted = accepted_files(directory);
  const RunFiles files{directory};
  if (!is_real_folder(accepted.directory)) return;
  // The run's controller and any number of readers may be here at once.
  const File lock =
      File::adopt(accepted.directory, open(accepted.directory.c_str(), O_RDONLY | O_CLOEXEC));
  while (flock(lock.descriptor(), LOCK_EX) != 0 && errno == EINTR) {
  }
  if (!is_real_folder(accepted.directory)) return;

  // The spec moves first. So as long as it has not, every file in place is the earlier run's.
  if (fs::exists(accepted.spec())) {
    sync_folder(directory);
    for (const Path& file : files.all()) {
      if (file != files.spec() && file != files.cluster_address()) fs::remove(file);
    }
    sync_folder(directory);
    fs::rename(accepted.spec(), files.spec());
    sync_folder(accepted.directory);
    sync_folder(directory);
  }
  for (const Path& file : accepted.all()) {
    if (fs::exists(file)) fs::rename(file, directory / file.filename());
  }
  sync_folder(directory);
  fs::remove_all(accepted.directory);
}

}  // namespace

RunFiles staged_files(const Path& directory) {
  return {directory / ".new-run"};
}

RunFiles current_files(const Path& directory) {
  const RunFiles staged = staged_files(directory);
  return is_real_folder(staged.directory) ? staged : RunFiles{directory};
}

void accept_staged_run(const Path& directory) {
  const Path staged = staged_files(directory).directory;
  if (!is_real_folder(staged)) return;
  sync_folder(staged);
  std::filesystem::rename(staged, accepted_files(directory).directory);
  move_accepted_run_in(directory);
}

void settle_replacement(const Path& directory) {
  move_accepted_run_in(directory);
  if (migration::stranded_runs(directory).empty() || access(directory.c_str(), W_OK) != 0) return;
  // If the lock is held, 0.1 is still at work there, or the holder has seen to this.
  File lock(directory, O_RDONLY);
  if (lock.try_lock()) migration::restore_stranded_runs(directory);
}

}  // namespace throng::proto
