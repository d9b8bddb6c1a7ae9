#include "proto/storage/journal_scan.h"

#include <boost/container/static_vector.hpp>
#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <climits>

#include "base/bytes.h"
#include "base/record_file.h"
#include "base/record_framing.h"

namespace throng::proto {
namespace {

/// More than any JournalEntry has.
constexpr std::size_t max_entry_fields = 8;
using EntryLengths = boost::container::static_vector<std::size_t, max_entry_fields + 1>;

bool skip_entry_field(google::protobuf::io::CodedInputStream& input) {
  enum WireType : std::uint8_t { varint = 0, fixed64 = 1, delimited = 2 };
  constexpr unsigned type_bits = 3;
  const std::uint32_t tag = input.ReadTag();
  std::uint64_t value = 0;
  if (tag >> type_bits == 0) return false;
  switch (tag % (1U << type_bits)) {
    case varint: return input.ReadVarint64(&value);
    case fixed64: return input.ReadLittleEndian64(&value);
    case delimited:
      return input.ReadVarint64(&value) && value <= INT_MAX && input.Skip(static_cast<int>(value));
    default: return false;
  }
}

/// Returns the lengths that an entry could have if it began `bytes`: the ends of its first fields.
/// This takes constant time, and rules out nearly every offset before anything is hashed.
EntryLengths possible_entry_lengths(std::string_view bytes) {
  google::protobuf::io::CodedInputStream input(
      reinterpret_cast<const std::uint8_t*>(bytes.data()),
      static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)));
  EntryLengths lengths;
  lengths.push_back(0);
  while (lengths.size() <= max_entry_fields && skip_entry_field(input)) {
    lengths.push_back(static_cast<std::size_t>(input.CurrentPosition()));
  }
  return lengths;
}

}  // namespace

JournalScanner::JournalScanner(std::string_view journal) : journal_(journal) {}

std::optional<ScannedRecord> JournalScanner::try_length(std::size_t offset, std::size_t length) {
  // Only bytes that were made to look like many long, overlapping records can use up the passes.
  constexpr std::size_t max_passes = 32;
  constexpr std::size_t short_record = 1024;
  if (length > short_record && bytes_hashed_ > max_passes * journal_.size()) return std::nullopt;
  bytes_hashed_ += length;
  const RecordPrefix prefix = parse_prefix(journal_.substr(offset));
  const std::string_view bytes = journal_.substr(offset + record_prefix_size, length);
  if (hash_bytes(bytes) != prefix.hash) return std::nullopt;
  return ScannedRecord{offset, offset + record_prefix_size + length, bytes, length != prefix.size};
}

std::optional<ScannedRecord> JournalScanner::intact_record_at(std::size_t offset) {
  if (offset + record_prefix_size > journal_.size()) return std::nullopt;
  const std::size_t length = parse_prefix(journal_.substr(offset)).size;
  const std::string_view bytes = journal_.substr(offset + record_prefix_size, length);
  if (bytes.size() < length || possible_entry_lengths(bytes).back() != length) return std::nullopt;
  return try_length(offset, length);
}

std::optional<ScannedRecord> JournalScanner::record_at(std::size_t offset) {
  if (offset + record_prefix_size > journal_.size()) return std::nullopt;
  if (auto record = intact_record_at(offset)) return record;
  for (const std::size_t length :
       possible_entry_lengths(journal_.substr(offset + record_prefix_size))) {
    if (auto record = try_length(offset, length)) return record;
  }
  return std::nullopt;
}

std::optional<ScannedRecord> JournalScanner::record_after(std::size_t offset) {
  if (offset + record_prefix_size > journal_.size()) return std::nullopt;
  // A command can carry any bytes, even a record, so its inside is skipped if its length is right.
  const std::size_t length = parse_prefix(journal_.substr(offset)).size;
  const std::size_t end = offset + record_prefix_size + length;
  if (end == journal_.size()) return std::nullopt;
  if (auto record = record_at(end)) return record;
  for (++offset; offset < journal_.size(); ++offset) {
    if (auto record = intact_record_at(offset)) return record;
  }
  return std::nullopt;
}

bool JournalScanner::looks_torn(std::size_t offset) const {
  const std::string_view rest = journal_.substr(offset);
  return rest.size() < record_prefix_size || rest.find_first_not_of('\0') == std::string::npos ||
         rest.size() < record_prefix_size + parse_prefix(rest).size;
}

}  // namespace throng::proto
