#pragma once

// The parsers that take bytes from outside. Each may refuse its input, but must survive it.

#include <span>
#include <string>
#include <vector>

namespace throng::tests {

struct FuzzTarget {
  std::string_view name;
  /// Returns whether the input was taken as good.
  bool (*run)(std::string_view input);
  /// Good inputs to start from.
  std::vector<std::string> (*seeds)();
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace throng::tests
