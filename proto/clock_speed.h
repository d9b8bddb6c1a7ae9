#pragma once

#include "base/error.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::proto {

/// Parses `4` or `4x` as a multiple of real time, and `max` as 0. Throws InputError.
inline double parse_speed(std::string_view input) {
  std::string text = fold(input);
  if (text == "max") return 0;
  if (text.ends_with('x')) text.pop_back();
  const double speed = parse_number(text).value_or(0);
  if (speed < min_clock_speed || speed > max_clock_speed)
    throw InputError("must be max, or a number from 0.001 to 1000000, not \"{}\"", input);
  return speed;
}

}  // namespace throng::proto
