#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace throng::inline base {
namespace {

Path folder_of(const Path& path) {
  return std::filesystem::absolute(path).parent_path();
}

[[noreturn]] void fail_to_create(const Path& path) {
  const int error = errno;
  const std::string message =
      fmt::format("{}: cannot create: {}", path.string(), std::generic_category().message(error));
  if (error == ENOSPC || error == EDQUOT) throw DiskFull("{}", message);
  throw InputError("{}", message);
}

/// Returns the first hidden name beside `path` that `take` succeeds with. `take` must fail with
/// EEXIST for a name that is in use.
Path take_temporary_name(const Path& path, const auto& take) {
  for (int number = 1;; ++number) {
    Path name = folder_of(path) / fmt::format(".throng-{}-{}.part", getpid(), number);
    if (take(name.c_str())) return name;
    if (errno != EEXIST) fail_to_create(path);
  }
}

}  // namespace

AtomicFile::AtomicFile(Path path, unsigned mode) : path_(std::move(path)), file_(create(mode)) {}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::require_writable(const Path& path) {
  const Path folder = folder_of(path);
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored))
    throw InputError("{}: there is no directory {}", path.string(), folder.string());
  if (std::filesystem::is_directory(path, ignored))
    throw InputError("{}: is a directory, not a file", path.string());
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_to_create(path);
  if (access(path.c_str(), W_OK) == 0 || errno == ENOENT) return;
  if (errno == EACCES) throw InputError("{}: is read-only", path.string());
  fail_to_create(path);
}

void AtomicFile::remove_abandoned(const Path& folder) {
  constexpr std::string_view stem = ".throng-";
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(stem) || !name.ends_with(".part")) continue;
    pid_t writer = 0;
    std::from_chars(name.data() + stem.size(), name.data() + name.size(), writer);
    if (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH) unlink(entry.path().c_str());
  }
}

File AtomicFile::create(unsigned mode) {
  require_writable(path_);
  struct stat earlier{};
  const bool inherits = mode == 0 && stat(path_.c_str(), &earlier) == 0;
  if (mode == 0) mode = inherits ? earlier.st_mode & ACCESSPERMS : DEFFILEMODE;
  int descriptor = open(folder_of(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  // Some file systems, such as NFS, have no unnamed files.
  if (descriptor < 0) {
    temporary_ = take_temporary_name(path_, [&](const char* name) {
      descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      return descriptor >= 0;
    });
  }
  if (inherits) fchmod(descriptor, mode);  // `open` has applied the umask.
  return File::adopt(path_, descriptor);
}

void AtomicFile::commit() {
  file_.sync();
  publish();
  File(folder_of(path_), O_RDONLY).sync();
}

void AtomicFile::publish() {
  // `linkat` cannot replace a file, and `rename` needs a name to start from.
  if (temporary_.empty()) {
    const std::string unnamed = fmt::format("/proc/self/fd/{}", file_.descriptor());
    temporary_ = take_temporary_name(path_, [&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_create(path_);
  temporary_.clear();
}

}  // namespace throng::inline base
