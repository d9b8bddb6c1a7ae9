#pragma once

// The container of every binary file: a line `throng NAME VERSION`, then records, each with its
// length (4 bytes) and its hash (8 bytes) in front.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/file_formats.h"
#include "base/files.h"

namespace throng::inline base {

inline constexpr std::size_t record_prefix_size = 12;

/// Appends records to a file.
class RecordWriter {
 public:
  /// Keeps the first `keep` bytes of an existing file, or starts a new one if that is zero.
  RecordWriter(const Path& path, FileFormat format, std::uint64_t keep = 0);

  void append(std::string_view record);
  std::uint64_t size() const { return file_.size(); }
  /// Makes what was appended durable. Another thread may append meanwhile.
  void sync() { file_.sync(); }

 private:
  File file_;
};

/// Reads records one at a time. Throws InputError for another format or a damaged record, and
/// NewerVersion for a later version of the format.
class RecordReader {
 public:
  RecordReader(const Path& path, FileFormat format);

  /// The records of an earlier version need converting by `migration/`.
  std::uint32_t version() const { return version_; }
  /// Nothing at the end of the file, or at a last record whose writing was cut short.
  std::optional<std::string> next();
  /// The size of the file up to the end of the last record read.
  std::uint64_t position() const { return position_; }
  /// To an earlier `position`.
  void seek(std::uint64_t position);

 private:
  File file_;
  std::uint32_t version_ = 0;
  std::uint64_t position_ = 0;
};

/// Visits a file's records up to the first that is cut short or damaged, as a power cut leaves
/// them. Returns how many of its bytes are good, which is none if it is missing or has no first
/// line.
std::uint64_t salvage_records(const Path& path, FileFormat format,
                              const std::function<void(std::string_view)>& visit,
                              std::uint64_t from = 0);

struct StoredRecord {
  std::string bytes;
  std::uint32_t version = 0;
};

/// For a format that holds one record and is replaced whole.
std::string single_record_file(FileFormat format, std::string_view record);
void write_single_record(const Path& path, FileFormat format, std::string_view record);
StoredRecord read_single_record(const Path& path, FileFormat format);

}  // namespace throng::inline base
