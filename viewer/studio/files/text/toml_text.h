// Scans and formats TOML source. toml++ reports where values begin; these find where they end.
#pragma once

#include <string>
#include <string_view>

namespace throng::studio {

/// A range of bytes in a text.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

std::size_t end_of_value(std::string_view text, std::size_t begin);
/// Returns the end of one part of a dotted key.
std::size_t end_of_key(std::string_view text, std::size_t begin);
/// Counts the parts of the dotted key in the `[header]` that starts at `begin`.
std::size_t count_header_parts(std::string_view text, std::size_t begin);

std::size_t start_of_line(std::string_view text, std::size_t at);
/// Returns the offset after the line feed, or the text's size if there is none.
std::size_t end_of_line(std::string_view text, std::size_t at);

/// Compares keys as Throng does: ignoring letter case, and treating `-` and `_` alike.
bool is_same_key(std::string_view a, std::string_view b);

std::string toml_string(std::string_view text);
/// Rounds to four decimals.
std::string toml_number(double number);
std::string toml_key(std::string_view key);
/// Returns a field's input unchanged if it is a TOML value, or else quoted as a string.
std::string toml_from_input(std::string_view typed);

}  // namespace throng::studio
