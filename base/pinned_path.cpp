#include "base/pinned_path.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace throng::inline base {

PinnedPath::PinnedPath(const Path& path) : file_(path, O_PATH) {}

bool PinnedPath::is_in_place() const {
  struct stat pinned{};
  struct stat present{};
  return fstat(file_.descriptor(), &pinned) == 0 && stat(path().c_str(), &present) == 0 &&
         pinned.st_dev == present.st_dev && pinned.st_ino == present.st_ino;
}

}  // namespace throng::inline base
