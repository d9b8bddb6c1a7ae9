#include "agentlib/script/lexer.h"

#include <algorithm>
#include <array>
#include <string>

namespace throng::script {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Each of these returns the length of what `rest` starts with.

/// Returns zero if `rest` does not start with a long bracket such as `[==[`.
std::size_t long_string_length(std::string_view rest) {
  const std::size_t second = rest.find_first_not_of('=', 1);
  if (!rest.starts_with('[') || second == std::string_view::npos || rest[second] != '[') return 0;
  const std::string closing = "]" + std::string(second - 1, '=') + "]";
  return std::min(rest.find(closing, second), rest.size() - closing.size()) + closing.size();
}

std::size_t comment_length(std::string_view rest) {
  const std::size_t bracketed = long_string_length(rest.substr(2));
  return bracketed > 0 ? 2 + bracketed : std::min(rest.find_first_of("\r\n"), rest.size());
}

std::size_t quoted_length(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest.front()) {
    end += rest[end] == '\\' ? 2 : 1;
  }
  return std::min(end + 1, rest.size());
}

std::size_t number_length(std::string_view rest) {
  const bool is_hex = rest.starts_with("0x") || rest.starts_with("0X");
  const std::string_view exponent = is_hex ? "pP" : "eE";
  const auto continues = [&](std::size_t at) {
    const bool is_sign = rest[at] == '+' || rest[at] == '-';
    return is_word_character(rest[at]) || rest[at] == '.' ||
           (is_sign && exponent.find(rest[at - 1]) != std::string_view::npos);
  };
  std::size_t end = 1;
  while (end < rest.size() && continues(end)) {
    ++end;
  }
  return end;
}

std::size_t symbol_length(std::string_view rest) {
  constexpr auto long_symbols = std::to_array<std::string_view>(
      {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"});
  for (const std::string_view symbol : long_symbols) {
    if (rest.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

Token first_token(std::string_view rest) {
  const char first = rest.front();
  if (is_digit(first) || (first == '.' && rest.size() > 1 && is_digit(rest[1])))
    return {Token::Kind::number, rest.substr(0, number_length(rest))};
  if (is_word_character(first)) {
    const auto length = std::ranges::find_if_not(rest, is_word_character) - rest.begin();
    return {Token::Kind::word, rest.substr(0, length)};
  }
  if (first == '"' || first == '\'')
    return {Token::Kind::string, rest.substr(0, quoted_length(rest))};
  if (const std::size_t length = first == '[' ? long_string_length(rest) : 0; length > 0)
    return {Token::Kind::string, rest.substr(0, length)};
  return {Token::Kind::symbol, rest.substr(0, symbol_length(rest))};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  constexpr std::string_view white_space = " \t\r\n\f\v";
  std::vector<Token> tokens;
  while (!source.empty()) {
    if (white_space.find(source.front()) != std::string_view::npos) {
      source.remove_prefix(1);
    } else if (source.starts_with("--")) {
      source.remove_prefix(comment_length(source));
    } else {
      source.remove_prefix(tokens.emplace_back(first_token(source)).text.size());
    }
  }
  tokens.push_back({Token::Kind::end, source});
  return tokens;
}

}  // namespace throng::script
