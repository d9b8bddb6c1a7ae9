// Keywords and English inflection, as far as the rules need it.
#pragma once

#include <string>
#include <string_view>

#include "base/time.h"

namespace throng::rbbs {

/// Returns the bytes of `text` that the first matching phrase and its trailing blanks take up, or
/// 0. Case is ignored. `|` separates phrases, and `~` after a word allows a final `s` or `es`.
std::size_t match_any_phrase(std::string_view phrases, std::string_view text);

/// Returns the form in which sorts and facts are compared: folded, singular, and without articles.
/// So `an apple` equals `Apples`. The stem need not be a real word.
std::string stem_of(std::string_view phrase);

/// Parses `8:01 am`, `20.30`, `6 pm` or `noon` into ticks since midnight. Throws InputError.
Tick parse_spoken_time(std::string_view text);

/// Returns `; did you mean "goes" for "gose"?` if a word near the end resembles a keyword, or "".
std::string typo_hint(std::string_view text);

/// Throws InputError if the words contain what a fact cannot, such as a number or a comparison.
void require_plain_fact(std::string_view words);

}  // namespace throng::rbbs
