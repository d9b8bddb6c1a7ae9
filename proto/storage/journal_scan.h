// Finds the whole records in the bytes of a journal, however they are damaged.
#pragma once

#include <optional>
#include <string_view>

namespace throng::proto {

/// A record whose hash is right.
struct ScannedRecord {
  /// The offsets of its prefix, and of the byte after it.
  std::size_t begin = 0, end = 0;
  std::string_view bytes;
  bool has_wrong_length = false;
};

/// Any sequence of calls that only moves forwards takes time linear in the journal's size.
class JournalScanner {
 public:
  explicit JournalScanner(std::string_view journal);

  /// Returns the record that begins here. If its length is wrong, its hash shows the right one.
  std::optional<ScannedRecord> record_at(std::size_t offset);
  /// Returns the first record after the damaged one that begins here.
  std::optional<ScannedRecord> record_after(std::size_t offset);
  /// Whether the rest looks like an interrupted write: part of a record, or unwritten blocks.
  bool looks_torn(std::size_t offset) const;

  /// The measure of the work done, besides a few steps for each byte.
  std::size_t bytes_hashed() const { return bytes_hashed_; }

 private:
  std::optional<ScannedRecord> intact_record_at(std::size_t offset);
  std::optional<ScannedRecord> try_length(std::size_t offset, std::size_t length);

  std::string_view journal_;
  std::size_t bytes_hashed_ = 0;
};

}  // namespace throng::proto
