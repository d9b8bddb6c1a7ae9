#include "base/record_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/error.h"
#include "base/record_framing.h"

namespace throng::inline base {
namespace {

std::string framed(std::string_view record, std::string before = "") {
  append_record(before, record);
  return before;
}

/// Tells a damaged length from an interrupted write: whether some start of the `size` bytes at
/// `begin` has the record's hash. One pass tries each length after which the file could go on.
bool holds_whole_record(File& file, std::uint64_t begin, std::uint64_t size, std::uint64_t hash) {
  constexpr std::size_t block = 1 << 20;
  Hasher hasher;
  for (std::uint64_t done = 0; done <= size; done += block) {
    std::uint32_t next_length = 0;
    file.seek(begin + done);
    const std::string read =
        file.read(std::min<std::uint64_t>(block + sizeof next_length, size - done));
    const std::string_view bytes = read;
    std::size_t hashed = 0;
    for (std::size_t end = 0; end < block && end <= bytes.size(); ++end) {
      next_length = 0;
      if (end + sizeof next_length <= bytes.size())
        std::memcpy(&next_length, &bytes[end], sizeof next_length);
      if (next_length > size - done - end) continue;
      hasher.add(bytes.substr(hashed, end - hashed));
      hashed = end;
      if (hasher.hash() == hash) return true;
    }
    hasher.add(bytes.substr(hashed, block - hashed));
  }
  return false;
}

}  // namespace

RecordWriter::RecordWriter(const Path& path, FileFormat format, std::uint64_t keep)
    : file_(path, O_WRONLY | O_CREAT | O_APPEND) {
  if (file_.size() < keep) throw InputError("{}: has lost its end", path.string());
  file_.truncate(keep);
  if (keep == 0) file_.write(first_line(format));
}

void RecordWriter::append(std::string_view record) {
  file_.write(framed(record));
}

RecordReader::RecordReader(const Path& path, FileFormat format) : file_(path, O_RDONLY) {
  version_ = version_in(file_.read(max_first_line_size), format.name).value_or(0);
  if (version_ == 0) throw InputError("{}: is not a Throng {} file", path.string(), format.name);
  if (version_ > format.version) throw NewerVersion(path.string(), version_, format.version);
  seek(first_line({format.name, version_}).size());
}

std::optional<std::string> RecordReader::next() {
  const std::string prefix = file_.read(record_prefix_size);
  if (prefix.size() < record_prefix_size) return std::nullopt;
  const auto [size, hash] = parse_prefix(prefix);
  const std::uint64_t begin = position_ + record_prefix_size;
  const std::uint64_t rest = std::max(file_.size(), begin) - begin;
  if (size <= rest) {
    std::string record = file_.read(size);
    if (hash_bytes(record) == hash) {
      position_ = begin + size;
      return record;
    }
  } else if (!holds_whole_record(file_, begin, rest, hash)) {
    seek(position_);
    return std::nullopt;
  }
  throw InputError("{}: is damaged in the record at byte {}", file_.path().string(), position_);
}

void RecordReader::seek(std::uint64_t position) {
  file_.seek(position);
  position_ = position;
}

std::uint64_t salvage_records(const Path& path, FileFormat format,
                              const std::function<void(std::string_view)>& visit,
                              std::uint64_t from) {
  if (size_or_zero(path) < first_line(format).size()) return 0;
  RecordReader reader(path, format);
  if (from > 0) reader.seek(from);
  for (std::uint64_t good = reader.position();; good = reader.position()) {
    try {
      const std::optional<std::string> record = reader.next();
      if (!record) return good;
      visit(*record);
    } catch (const InputError&) {
      return good;
    }
  }
}

std::string single_record_file(FileFormat format, std::string_view record) {
  return framed(record, first_line(format));
}

void write_single_record(const Path& path, FileFormat format, std::string_view record) {
  write_file_atomically(path, single_record_file(format, record));
}

StoredRecord read_single_record(const Path& path, FileFormat format) {
  RecordReader reader(path, format);
  auto record = reader.next();
  if (!record) throw InputError("{}: has lost its end", path.string());
  return {std::move(*record), reader.version()};
}

}  // namespace throng::inline base
