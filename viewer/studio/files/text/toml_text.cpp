#include "viewer/studio/files/text/toml_text.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/toml/table.h"

namespace throng::studio {
namespace {

constexpr std::string_view bare_key_bytes =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
constexpr std::size_t curly_quote_size = 3;

/// Returns the quote at `at`, with a curly quote made straight, or 0 if there is none.
char quote_at(std::string_view text, std::size_t at) {
  const char first =
      text[at] == '\xe2' ? straighten_quotes(text.substr(at, curly_quote_size)).front() : text[at];
  return first == '"' || first == '\'' ? first : '\0';
}

std::size_t end_of_string(std::string_view text, std::size_t begin) {
  const char quote = quote_at(text, begin);
  const bool is_curly = text[begin] != quote;
  const std::string triple(3, quote);
  const bool is_long = text.substr(begin, triple.size()) == triple;
  for (std::size_t at = begin + (is_long || is_curly ? 3 : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (is_long) {
      if (text.substr(at, triple.size()) == triple)
        return std::min(text.find_first_not_of(quote, at), text.size());
    } else if (text[at] == quote || text[at] == '\n') {
      return at + (text[at] == quote ? 1 : 0);
    } else if (is_curly && quote_at(text, at) == quote) {
      return at + curly_quote_size;
    }
  }
  return text.size();
}

}  // namespace

std::size_t end_of_value(std::string_view text, std::size_t begin) {
  if (quote_at(text, begin) != 0) return end_of_string(text, begin);
  if (text[begin] != '[' && text[begin] != '{') {
    const std::size_t end = std::min(text.find_first_of(",]}#\n", begin), text.size());
    return text.find_last_not_of(" \t", end - 1) + 1;
  }
  int depth = 0;
  for (std::size_t at = begin; at < text.size();) {
    if (quote_at(text, at) != 0) {
      at = end_of_string(text, at);
    } else if (text[at] == '#') {
      at = end_of_line(text, at);
    } else {
      depth += int{text[at] == '[' || text[at] == '{'} - int{text[at] == ']' || text[at] == '}'};
      ++at;
      if (depth == 0) return at;
    }
  }
  return text.size();
}

std::size_t end_of_key(std::string_view text, std::size_t begin) {
  if (quote_at(text, begin) != 0) return end_of_string(text, begin);
  return std::min(text.find_first_not_of(bare_key_bytes, begin), text.size());
}

std::size_t count_header_parts(std::string_view text, std::size_t begin) {
  std::size_t parts = 1;
  for (std::size_t at = begin; at < text.size() && text[at] != ']';) {
    parts += text[at] == '.' ? 1 : 0;
    at = quote_at(text, at) != 0 ? end_of_string(text, at) : at + 1;
  }
  return parts;
}

std::size_t start_of_line(std::string_view text, std::size_t at) {
  return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

std::size_t end_of_line(std::string_view text, std::size_t at) {
  const std::size_t feed = text.find('\n', at);
  return feed == std::string_view::npos ? text.size() : feed + 1;
}

bool is_same_key(std::string_view a, std::string_view b) {
  const auto plain = [](char byte) {
    return byte == '-'                  ? '_'
           : byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a')
                                        : byte;
  };
  return std::ranges::equal(a, b, {}, plain, plain);
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    const bool is_control = (byte >= 0 && byte < ' ') || byte == '\x7f';
    quoted += is_control ? fmt::format("\\u{:04x}", int{byte}) : std::string(1, byte);
  }
  return quoted + '"';
}

std::string toml_number(double number) {
  constexpr double precision = 10'000;
  return fmt::format("{}", std::round(number * precision) / precision + 0.0);
}

std::string toml_key(std::string_view key) {
  const bool is_bare =
      !key.empty() && key.find_first_not_of(bare_key_bytes) == std::string_view::npos;
  return is_bare ? std::string(key) : toml_string(key);
}

std::string toml_from_input(std::string_view typed) try {
  const std::string value = straighten_quotes(trim(typed));
  const toml::table parsed = parse_toml("value = " + value, "");
  const toml::node& node = *parsed.get("value");
  const bool is_toml = end_of_value(value, 0) == value.size() && !node.is_time() && !node.is_date();
  return is_toml ? value : toml_string(trim(typed));
} catch (const InputError&) {
  return toml_string(trim(typed));
}

}  // namespace throng::studio
