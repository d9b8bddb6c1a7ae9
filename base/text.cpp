#include "base/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

namespace throng::inline base {
namespace {

constexpr std::string_view whitespace = " \t\r\n";

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// The fewest insertions, deletions, substitutions and adjacent swaps that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous = row;
  std::vector<std::size_t> older = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({change, previous[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(whitespace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::size_t valid_utf8_length(std::string_view text) {
  std::size_t valid = 0;
  while (valid < text.size()) {
    const std::string_view rest = text.substr(valid);
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(bytes_of(rest), std::ssize(rest), &letter);
    if (size <= 0) break;
    valid += size;
  }
  return valid;
}

std::string to_valid_utf8(std::string_view text) {
  std::string result(text);
  for (std::size_t at = valid_utf8_length(text); at < text.size();
       at += valid_utf8_length(text.substr(at))) {
    result[at++] = '?';
  }
  return result;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string with_line_feeds(std::string_view text) {
  std::string result = boost::replace_all_copy(std::string(text), "\r\n", "\n");
  std::ranges::replace(result, '\r', '\n');
  return result;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe,
      [](unsigned char byte) {
        return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F;
      },
      '?');
  return safe;
}

std::string straighten_quotes(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, char>, 9> plain_forms{{
      {"“", '"'},
      {"”", '"'},
      {"„", '"'},
      {"«", '"'},
      {"»", '"'},
      {"‘", '\''},
      {"’", '\''},
      {"\u00a0", ' '},
      {"\u202f", ' '},
  }};
  std::string plain;
  while (!text.empty()) {
    const auto* form = std::ranges::find_if(
        plain_forms, [&](const auto& entry) { return text.starts_with(entry.first); });
    const bool is_typographic = form != plain_forms.end();
    plain += is_typographic ? form->second : text.front();
    text.remove_prefix(is_typographic ? form->first.size() : 1);
  }
  return plain;
}

namespace {

std::string without_case_or_marks(std::string_view text) {
  // Nearly every name and key is plain ASCII, for which Unicode's tables are needlessly slow.
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    std::string lowered(text);
    for (char& letter : lowered) {
      if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
  }
  constexpr auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD |
                                     UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
  const std::string plain = straighten_quotes(to_valid_utf8(text));
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(bytes_of(plain), std::ssize(plain), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size > 0 ? std::string(mapped, mapped + size) : std::string();
}

}  // namespace

std::string fold(std::string_view text) {
  std::string folded;
  for (const char letter : without_case_or_marks(text)) {
    if (letter != '_' && whitespace.find(letter) == std::string_view::npos) {
      folded += letter;
    } else if (!folded.ends_with(' ')) {
      folded += ' ';
    }
  }
  return std::string(trim(folded));
}

NearMatch::NearMatch(std::string_view typed)
    : typed_(fold(typed)), best_cost_(static_cast<double>(typed_.size() + 1) / 3 + 0.1) {}

void NearMatch::consider(std::string_view name) {
  constexpr std::size_t min_substring_length = 4;
  const std::string folded = fold(name);
  const double extra = std::abs(static_cast<double>(std::ssize(folded) - std::ssize(typed_)));
  double cost = extra < best_cost_ ? static_cast<double>(edit_distance(typed_, folded)) : extra;
  if (typed_.size() >= min_substring_length && folded.find(typed_) != std::string::npos) {
    // A substring match ranks between one typo and two. Shorter names rank first.
    cost = std::min(cost, 1.5 + extra / 1000);
  }
  if (cost < best_cost_) {
    best_cost_ = cost;
    best_ = name;
  }
}

std::string NearMatch::hint() const {
  return best_.empty() ? "" : fmt::format("; did you mean \"{}\"?", best_);
}

std::string underscores_to_spaces(std::string_view kind) {
  std::string text(kind);
  std::replace(text.begin(), text.end(), '_', ' ');
  return text;
}

std::string format_count(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string shell_quote(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("+,-./:=@_").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return fmt::format("'{}'", boost::replace_all_copy(word, "'", R"('\'')"));
}

}  // namespace throng::inline base
