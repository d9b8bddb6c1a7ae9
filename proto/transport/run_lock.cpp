#include "proto/transport/run_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <limits>

#include "proto/storage/run_files.h"

namespace throng::proto {
namespace {

/// A copy may share the spec through a link, so each directory has its own byte of it.
struct flock byte_of(const Path& directory, short lock_type) {
  struct stat status{};
  stat(directory.c_str(), &status);
  struct flock range{};
  range.l_type = lock_type;
  range.l_whence = SEEK_SET;
  range.l_start = static_cast<off_t>(status.st_ino % std::numeric_limits<off_t>::max());
  range.l_len = 1;
  return range;
}

File open_to_probe(const Path& path) {
  return File::adopt(path, open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace

File lock_for_other_machines(const Path& directory, const Path& spec) {
  File file(spec, O_RDONLY);
  struct flock range = byte_of(directory, F_RDLCK);
  // Where the file system has no such locks, clients on this machine still find the run.
  fcntl(file.descriptor(), F_OFD_SETLK, &range);
  return file;
}

bool is_locked_by_a_run(const Path& directory) {
  // The probe is shared, so that two clients do not take each other for a run.
  const File folder = open_to_probe(directory);
  if (flock(folder.descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) return true;
  const File spec = open_to_probe(RunFiles{directory}.spec());
  struct flock range = byte_of(directory, F_WRLCK);
  return fcntl(spec.descriptor(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace throng::proto
