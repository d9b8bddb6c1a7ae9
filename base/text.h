#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng::inline base {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Parses a finite number that fills the whole text, apart from surrounding whitespace.
std::optional<double> parse_number(std::string_view text);

/// The length of the longest prefix of `text` that is valid UTF-8.
std::size_t valid_utf8_length(std::string_view text);

/// Replaces invalid UTF-8 bytes, which protobuf strings cannot carry, with question marks.
std::string to_valid_utf8(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);
/// Turns each `\r\n` and each lone `\r` into `\n`.
std::string with_line_feeds(std::string_view text);

/// Replaces control characters, except line feeds and tabs, with question marks.
std::string printable(std::string_view text);

/// Replaces the curly quotes and no-break spaces of word processors with their plain forms.
std::string straighten_quotes(std::string_view text);

/// Normalises a name for comparison. Removes letter case, accents and curly quotes in any script,
/// and turns each run of whitespace and underscores into one space.
std::string fold(std::string_view text);

/// Finds the name that a user most likely meant, among the candidates passed to `consider`.
class NearMatch {
 public:
  explicit NearMatch(std::string_view typed);

  void consider(std::string_view name);
  /// Returns `; did you mean "name"?`, or an empty string if no candidate was similar.
  std::string hint() const;
  /// Returns an empty string if no candidate was similar.
  const std::string& best() const { return best_; }

 private:
  std::string typed_;
  std::string best_;
  double best_cost_;
};

std::string did_you_mean(std::string_view typed, const auto& names) {
  NearMatch match(typed);
  for (const auto& name : names) {
    match.consider(name);
  }
  return match.hint();
}

/// Turns `bus_stop` into `bus stop`.
std::string underscores_to_spaces(std::string_view kind);

/// Formats a count with its noun, such as `1 person` or `2 people`.
std::string format_count(std::size_t count, std::string_view one, std::string_view many);

/// Quotes the word for a POSIX shell, if it needs quoting.
std::string shell_quote(const std::string& word);

}  // namespace throng::inline base
