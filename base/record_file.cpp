#include "base/record_file.h"

#include <fcntl.h>

#include <charconv>

#include "base/archive.h"
#include "base/bytes.h"
#include "base/error.h"

namespace throng::inline base {
namespace {

using Prefix = std::pair<std::uint32_t, std::uint64_t>;

std::string first_line(FileFormat format) {
  return fmt::format("throng {} {}\n", format.name, format.version);
}

std::string framed(std::string_view record, std::string before = "") {
  if (record.size() > UINT32_MAX) throw Failure("a record of over 4 GiB cannot be stored");
  before.append(to_bytes(Prefix{record.size(), hash_bytes(record)})).append(record);
  return before;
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
  constexpr std::size_t max_line = 64;
  const std::string start = file_.read(max_line);
  const std::size_t digits = std::min(start.find_first_of("0123456789"), start.size());
  std::from_chars(start.data() + digits, start.data() + start.size(), version_);
  const std::string line = first_line({format.name, version_});
  if (version_ == 0 || !start.starts_with(line))
    throw InputError("{}: is not a Throng {} file", path.string(), format.name);
  if (version_ > format.version) throw NewerVersion(path.string(), version_, format.version);
  seek(line.size());
}

std::optional<std::string> RecordReader::next() {
  const std::string prefix = file_.read(record_prefix_size);
  if (prefix.size() < record_prefix_size) return std::nullopt;
  const auto [size, hash] = from_bytes<Prefix>(prefix);
  if (position_ + record_prefix_size + size > file_.size()) return std::nullopt;
  std::string record = file_.read(size);
  if (hash_bytes(record) != hash) {
    throw InputError("{}: is damaged in the record at byte {}", file_.path().string(), position_);
  }
  position_ += record_prefix_size + size;
  return record;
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
