#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace throng::inline base {

using Path = std::filesystem::path;

/// Owns an open file descriptor. Every failure throws an error that names the file.
class File {
 public:
  /// `flags` and `mode` are as in open(2). Throws InputError, because users choose the paths.
  File(Path path, int flags, unsigned mode = 0666);
  /// Takes over an open descriptor. `path` names it in errors.
  static File adopt(Path path, int descriptor);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  const Path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  std::uint64_t size() const;
  /// Returns fewer than `count` bytes only at the end of the file.
  std::string read(std::size_t count);
  void seek(std::uint64_t position);
  void write(std::string_view bytes);
  void truncate(std::uint64_t size);
  /// Blocks until all written data is on the disk.
  void sync();
  /// Locks the file until it is closed. Returns false if the file is already locked.
  bool try_lock();

 private:
  File(int descriptor, Path path);

  [[noreturn]] void fail(std::string_view action) const;

  Path path_;
  int descriptor_;
};

/// A private temporary directory, which the destructor removes with its contents.
class ScratchDirectory {
 public:
  ScratchDirectory();
  explicit ScratchDirectory(const Path& parent);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// The path prefix of the files that are built into the program. No such folder exists on disk.
inline constexpr std::string_view stock_folder = "(stock)/";

inline bool is_stock(std::string_view path) {
  return path.starts_with(stock_folder);
}

std::string read_file(const Path& path);

/// For a folder, lists its wanted, non-hidden files in sorted order. For a file, lists that file.
std::vector<Path> list_files(const Path& file_or_folder, bool (*is_wanted)(const Path&));

/// Throws InputError unless the path is valid UTF-8, as any path sent in a message must be.
void require_utf8(const Path& path);

/// Returns zero for a missing file.
std::uint64_t size_or_zero(const Path& path);

/// Readers see the old file or the whole new one, even after a power cut. This is for files that
/// Throng names. A path that a user chose goes through `OutputGuard`.
void write_file_atomically(const Path& path, std::string_view bytes);

/// Returns UTF-8 text with `\n` line endings and no byte order mark. Any other encoding is refused,
/// with a message that names `source` and numbers the lines from `first_line`.
std::string decode_text(std::string_view bytes, std::string_view source, int first_line = 1);

}  // namespace throng::inline base
