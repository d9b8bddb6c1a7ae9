#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/read_log.h"
#include "base/text.h"

namespace throng::inline base {
namespace {

std::string last_error() {
  return std::generic_category().message(errno);
}

bool is_disk_full() {
  return errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
}

}  // namespace

File::File(Path path, int flags, unsigned mode)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (descriptor_ < 0 && is_disk_full()) fail("create");
  if (descriptor_ < 0) throw InputError("{}: cannot open: {}", path_.string(), last_error());
  if ((flags & O_ACCMODE) == O_RDONLY) ReadLog::note(path_);
}

File::File(int descriptor, Path path) : path_(std::move(path)), descriptor_(descriptor) {}

File File::adopt(Path path, int descriptor) {
  return {descriptor, std::move(path)};
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::fail(std::string_view action) const {
  if (errno == EISDIR) throw InputError("{}: is a directory, not a file", path_.string());
  if (is_disk_full()) throw DiskFull("{}: cannot {}: {}", path_.string(), action, last_error());
  throw Failure("{}: cannot {}: {}", path_.string(), action, last_error());
}

std::uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail("read");
  return status.st_size;
}

std::string File::read(std::size_t count) {
  std::string bytes(count, '\0');
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got = ::read(descriptor_, bytes.data() + done, count - done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read");
    done += std::max<ssize_t>(got, 0);
  }
  bytes.resize(done);
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = ::write(descriptor_, bytes.data(), bytes.size());
    if (put < 0 && errno != EINTR) fail("write");
    bytes.remove_prefix(std::max<ssize_t>(put, 0));
  }
}

void File::seek(std::uint64_t position) {
  if (lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) fail("read");
}

void File::truncate(std::uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("shorten");
}

void File::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

bool File::try_lock() {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
}

ScratchDirectory::ScratchDirectory() : ScratchDirectory(std::filesystem::temp_directory_path()) {}

ScratchDirectory::ScratchDirectory(const Path& parent) {
  std::string name = std::filesystem::absolute(parent) / "throng-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Failure("{}: cannot create: {}", name, std::generic_category().message(errno));
  path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const Path& path) {
  constexpr std::size_t block = 1 << 20;
  File file(path, O_RDONLY);
  std::string bytes;
  for (std::string more = file.read(block); !more.empty(); more = file.read(block)) {
    bytes += more;
  }
  return bytes;
}

std::vector<Path> list_files(const Path& file_or_folder, bool (*is_wanted)(const Path&)) {
  if (!std::filesystem::is_directory(file_or_folder)) return {file_or_folder.lexically_normal()};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(file_or_folder)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && is_wanted(entry.path())) files.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(files);
  return files;
}

void require_utf8(const Path& path) {
  if (valid_utf8_length(path.string()) != path.string().size())
    throw InputError("{}: the path is not valid UTF-8", to_valid_utf8(path.string()));
}

std::uint64_t size_or_zero(const Path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

void write_file_atomically(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

std::string decode_text(std::string_view bytes, std::string_view source, int first_line) {
  std::string text = with_line_feeds(without_byte_order_mark(bytes));
  const std::size_t valid = std::min(valid_utf8_length(text), text.find('\0'));
  if (valid == text.size()) return text;
  throw InputError("{}:{}: this is not UTF-8 text; save the file as UTF-8", source,
                   first_line + std::count(text.data(), text.data() + valid, '\n'));
}

}  // namespace throng::inline base
