#pragma once

#include <cstdint>
#include <vector>

#include "viewer/studio/files/text/toml_text.h"

namespace throng::studio {

enum class Language : std::uint8_t { toml, lua, rules };

/// A part of a line that is highlighted in one colour.
struct Token {
  enum class Kind : std::uint8_t { comment, text, number, keyword, call };

  Kind kind = Kind::comment;
  TextSpan span;
};

/// Returns the tokens in order. Multi-line strings and comments are not recognised as such.
std::vector<Token> tokens_in(std::string_view line, Language language);

/// Splits a sentence within `text` into words, stopping at a comment.
std::vector<TextSpan> words_in(std::string_view text, TextSpan sentence);

/// Returns the identifier that contains `position` or ends there.
std::string_view word_at(std::string_view text, std::size_t position);

}  // namespace throng::studio
