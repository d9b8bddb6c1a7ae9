// English inflection, as far as the rules need it.
#pragma once

#include <string>
#include <string_view>

#include "base/time.h"

namespace throng::rbbs {

/// The form in which sorts and facts are compared: folded, singular, and without articles. So `an
/// apple` is `Apples`. It need not be a real word.
std::string stem_of(std::string_view phrase);

/// Ticks since midnight, from `8:01 am`, `20.30`, `6 pm` or `noon`. Throws InputError.
Tick parse_spoken_time(std::string_view text);

/// `; did you mean "goes" for "gose"?`, if one of the last words is nearly one that ends a name.
std::string hint_for_slip_in(std::string_view text);

/// Throws InputError if the words say more than a fact can hold, such as a number or a comparison.
void require_plain_fact(std::string_view words);

}  // namespace throng::rbbs
