#pragma once

#include "tests/fuzz/targets.h"

namespace throng::tests {

/// Forges up to `values` values of each field in the target's seeds. The order is random, so that
/// any part of the list is a fair sample.
std::vector<Forgery> forge_seeds(const FuzzTarget& target, std::size_t values, Seed seed);

struct Trial {
  enum class Outcome : std::uint8_t { taken, refused, fault };

  Outcome outcome = Outcome::taken;
  /// The refusal. For a fault: what went wrong, and what the process printed.
  std::string report;
};

/// Runs an input in a process of its own, so that the caller survives. A signal, an error that is
/// no refusal, and an excess of processor time or memory are faults.
Trial try_input(const FuzzTarget& target, const std::string& input);

}  // namespace throng::tests
