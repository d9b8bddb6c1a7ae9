#pragma once

#include <cstdint>
#include <vector>

#include "viewer/studio/files/toml_text.h"

namespace throng::studio {

enum class Language : std::uint8_t { toml, lua, rules };

/// A piece of a line that has a colour of its own.
struct Token {
  enum class Kind : std::uint8_t { comment, text, number, keyword, call };

  Kind kind = Kind::comment;
  Span span;
};

/// In order. Each line is read by itself, so a text or a comment of several is not seen as one.
std::vector<Token> tokens_in(std::string_view line, Language language);

/// Those of a sentence in that part of a text, up to any comment.
std::vector<Span> words_in(std::string_view text, Span sentence);

/// The name that lies at that position, or ends there.
std::string_view word_at(std::string_view text, std::size_t position);

}  // namespace throng::studio
