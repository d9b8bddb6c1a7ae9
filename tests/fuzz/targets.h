#pragma once

// The code that takes bytes from outside. It may refuse its input, but must survive it.

#include <span>
#include <string>
#include <vector>

#include "tests/fuzz/forger.h"

namespace throng::tests {

struct FuzzTarget {
  std::string_view name;
  /// Throws InputError if the input is refused.
  std::function<void(std::string_view input)> run;
  /// Good inputs to start from.
  std::function<std::vector<std::string>()> seeds;
  /// Adds an input's values to a forger, or throws InputError. Null unless inputs have fields.
  std::function<void(Forger&, const std::string& input)> add_values;
};

std::span<const FuzzTarget> fuzz_targets();
/// Throws InputError if there is none of that name.
const FuzzTarget& fuzz_target(std::string_view name);

}  // namespace throng::tests
