#pragma once

// The bytes round the records of base/record_file.h, for code that mends a damaged file.

#include <optional>
#include <string>
#include <string_view>

#include "base/file_formats.h"

namespace throng::inline base {

/// No first line is longer.
inline constexpr std::size_t max_first_line_size = 64;

std::string first_line(FileFormat format);
/// Returns the version that a file's first line names, or nothing if it is not of that format.
std::optional<std::uint32_t> version_in(std::string_view start, std::string_view format_name);

struct RecordPrefix {
  std::uint32_t size = 0;
  std::uint64_t hash = 0;
};

/// `bytes` must hold at least `record_prefix_size` bytes.
RecordPrefix parse_prefix(std::string_view bytes);
/// Appends the record with its prefix.
void append_record(std::string& bytes, std::string_view record);

}  // namespace throng::inline base
