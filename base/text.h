#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng::inline base {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite number that fills the whole text, blanks aside.
std::optional<double> parse_number(std::string_view text);

/// The length of the longest start of `text` that is valid UTF-8.
std::size_t valid_utf8_length(std::string_view text);

/// Replaces what is not valid UTF-8, which no message can carry, with question marks.
std::string to_valid_utf8(std::string_view text);

/// Replaces the characters that would steer a terminal, but for line feeds and tabs.
std::string printable(std::string_view text);

/// Replaces the curly quotes and no-break spaces of word processors with their plain forms.
std::string straighten(std::string_view text);

/// The form in which names are compared: in any script, without letter case, accents or curly
/// quotes, and with each run of blanks and underscores as one space.
std::string fold(std::string_view text);

/// Finds, among the names it is shown, the one that a user most likely meant.
class NearMatch {
 public:
  explicit NearMatch(std::string_view typed);

  void consider(std::string_view name);
  /// `; did you mean "name"?`, or nothing if no name was near.
  std::string hint() const;
  /// Empty if no name was near.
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

/// `bus stop` for `bus_stop`.
std::string spaced(std::string_view kind);

/// `1 person`, `2 people`.
std::string counted(std::size_t count, std::string_view one, std::string_view many);

/// As a shell takes it.
std::string shell_word(const std::string& word);

}  // namespace throng::inline base
