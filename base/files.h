#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace throng::inline base {

using Path = std::filesystem::path;

/// An open file that is closed with this object. Every failure throws, naming the file.
class File {
 public:
  /// `flags` and `mode` are those of open(2). Throws InputError, since users choose the paths.
  File(Path path, int flags, unsigned mode = 0666);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  const Path& path() const { return path_; }
  std::uint64_t size() const;
  /// Shorter than `count` only at the end of the file.
  std::string read(std::size_t count);
  void seek(std::uint64_t position);
  void write(std::string_view bytes);
  void truncate(std::uint64_t size);
  /// Returns once the disk has everything that was written.
  void sync();
  /// Takes a lock that lasts until this object, or its process, ends. False if another has it.
  bool try_lock();

 private:
  [[noreturn]] void fail(std::string_view action) const;

  Path path_;
  int descriptor_;
};

/// A new temporary directory that only this user can enter, and that goes with this object.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// The files that are built into the program lie in this folder, which is on no disk.
inline constexpr std::string_view stock_folder = "(stock)/";

inline bool is_stock(std::string_view path) {
  return path.starts_with(stock_folder);
}

std::string read_file(const Path& path);

/// The file itself, or else those in the folder that are wanted and not hidden, in order.
std::vector<Path> files_at(const Path& file_or_folder, bool (*is_wanted)(const Path&));

/// For a path that goes into messages. Throws InputError.
void require_utf8(const Path& path);

/// Zero for a file that is missing.
std::uint64_t size_or_zero(const Path& path);

/// Readers see the old file or the whole new one, even after a power cut.
void write_file_atomically(const Path& path, std::string_view bytes);

/// Text as people save it, in UTF-8 or UTF-16 and with any line ends, as UTF-8 with `\n`.
/// `source` names it in errors, and `first_line` is the number of the line that it starts with.
std::string decode_text(std::string_view bytes, std::string_view source, int first_line = 1);

/// Whether text starts with UTF-16's byte order mark.
bool is_utf16(std::string_view bytes);

}  // namespace throng::inline base
