// TOML as it is spelt. toml++ says where a value begins, and these find the rest.
#pragma once

#include <string>
#include <string_view>

namespace throng::studio {

/// Bytes of a text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

std::size_t end_of_value(std::string_view text, std::size_t begin);
/// Of one part of a dotted key.
std::size_t end_of_key(std::string_view text, std::size_t begin);
/// Of the dotted key in the `[header]` that begins there.
std::size_t count_header_parts(std::string_view text, std::size_t begin);

std::size_t start_of_line(std::string_view text, std::size_t at);
/// After its line feed, if it has one.
std::size_t end_of_line(std::string_view text, std::size_t at);

/// Whether two keys are the same to Throng, which minds neither letter case nor `-` and `_`.
bool is_same_key(std::string_view a, std::string_view b);

std::string spelt_text(std::string_view text);
/// To four decimals.
std::string spelt_number(double number);
std::string spelt_key(std::string_view key);
/// What somebody has typed into a field: as it is if that is a value, and else as a text.
std::string spelt_as_typed(std::string_view typed);

}  // namespace throng::studio
