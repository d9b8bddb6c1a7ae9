#pragma once

#include <span>

#include "agentlib/script/allowance.h"
#include "agentlib/script/value.h"

namespace throng::script {

/// Charges for replacing `variable`, which is one of an owner's `variables`, with `changed`.
/// `largest` is the most bytes that they have had together. Throws InputError.
inline void charge_assignment(Account& account, std::span<const Value> variables,
                              const Value& variable, const Value& changed, std::uint32_t& largest) {
  // A change to any part of a variable copies all of it.
  constexpr std::size_t bytes_per_step = 512;
  const std::size_t old_size = variable.byte_size();
  const std::size_t new_size = changed.byte_size();
  account.add_engine_steps(new_size / bytes_per_step);
  if (new_size <= old_size) return;
  std::size_t before = 0;
  for (const Value& each : variables) {
    before += each.byte_size();
  }
  account.add_engine_steps((before - old_size) / (2 * bytes_per_step));
  const std::size_t after = before - old_size + new_size;
  account.charge_growth(std::max<std::size_t>(largest, before), after);
  largest = std::max(largest, static_cast<std::uint32_t>(after));
}

}  // namespace throng::script
