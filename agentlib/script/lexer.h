#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace throng::script {

struct Token {
  /// A `word` is a name or a keyword.
  enum class Kind : std::uint8_t { word, number, string, symbol, end };

  Kind kind = Kind::end;
  /// A part of the source. A string includes its quotes.
  std::string_view text;
};

/// Splits Lua 5.4 source, which must be valid, into tokens. The last one is of the kind `end`.
std::vector<Token> tokenize(std::string_view source);

}  // namespace throng::script
