#include "base/record_framing.h"

#include <algorithm>
#include <charconv>

#include "base/archive.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/record_file.h"

namespace throng::inline base {

using StoredPrefix = std::pair<std::uint32_t, std::uint64_t>;

std::string first_line(FileFormat format) {
  return fmt::format("throng {} {}\n", format.name, format.version);
}

std::optional<std::uint32_t> version_in(std::string_view start, std::string_view format_name) {
  start = start.substr(0, max_first_line_size);
  const std::size_t digits = std::min(start.find_first_of("0123456789"), start.size());
  std::uint32_t version = 0;
  std::from_chars(start.data() + digits, start.data() + start.size(), version);
  if (version == 0 || !start.starts_with(first_line({format_name, version}))) return std::nullopt;
  return version;
}

RecordPrefix parse_prefix(std::string_view bytes) {
  const auto [size, hash] = from_bytes<StoredPrefix>(bytes.substr(0, record_prefix_size));
  return {size, hash};
}

void append_record(std::string& bytes, std::string_view record) {
  if (record.size() > UINT32_MAX) throw Failure("a record of over 4 GiB cannot be stored");
  bytes.append(to_bytes(StoredPrefix{record.size(), hash_bytes(record)})).append(record);
}

}  // namespace throng::inline base
