// Limits over time, which hold however many calls a script spreads its demands over.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/fields.h"
#include "base/time.h"

namespace throng::script {

/// Holds up to `burst` tokens, and gains `per_tick`. It needs no attention while it is unused.
class TokenBucket {
 public:
  struct Rate {
    std::uint64_t burst = 0;
    std::uint64_t per_tick = 0;
  };

  std::uint64_t available(Rate rate, Tick now) const {
    const std::uint64_t gained = now * rate.per_tick;
    return rate.burst - std::min(std::max(full_at_, gained) - gained, rate.burst);
  }
  /// Takes nothing and returns false if there are too few tokens.
  bool try_take(std::uint64_t tokens, Rate rate, Tick now) {
    if (tokens > available(rate, now)) return false;
    if (tokens > 0) full_at_ = std::max(full_at_, now * rate.per_tick) + tokens;
    return true;
  }

  THRONG_STORED_AS(full_at_);

 private:
  /// The tick at which the bucket is full again, times the tokens of a tick.
  std::uint64_t full_at_ = 0;
};

struct Allowances {
  TokenBucket steps;
  TokenBucket events;
  TokenBucket messages;
  TokenBucket variables;

  THRONG_FIELDS(steps, events, messages, variables);
};

/// What one object or mind may use in this tick. It has small allowances of its own, so that a run
/// can have any number of modest ones. Beyond those it draws on larger allowances that it shares
/// with all who run the same script, and with nobody else.
class Account {
 public:
  /// `own` is null for an object that a rule has copied, or it could multiply its allowances.
  Account(Allowances* own, Allowances& shared, Tick now) : own_(own), shared_(shared), now_(now) {}

  /// Whether an event with that much text may be logged. If so, it has been paid for.
  bool try_charge_event(std::size_t bytes);
  // These throw InputError if the allowance is used up.
  void charge_event(std::size_t bytes);
  void charge_message(std::size_t bytes);
  /// For a message to everybody in a range, which takes a search and has many receivers.
  void charge_broadcast(std::size_t bytes);
  /// For variables that grow to a size, in bytes, that they have never had.
  void charge_growth(std::size_t largest_before, std::size_t size);

  /// Notes work that the engine has done for a script. The coroutine charges it to its slice.
  void add_engine_steps(std::uint64_t steps) { engine_steps_ += steps; }
  std::uint64_t take_engine_steps() { return std::exchange(engine_steps_, 0); }

  std::uint64_t available_steps() const;
  /// Takes all that are left if there are too few.
  void charge_steps(std::uint64_t steps);

 private:
  struct Resource;

  std::uint64_t own_tokens(const Resource& resource) const;
  std::uint64_t tokens(const Resource& resource) const;
  bool try_take(const Resource& resource, std::uint64_t wanted);

  static const Resource steps_resource;
  static const Resource events_resource;
  static const Resource messages_resource;
  static const Resource variables_resource;

  Allowances* own_;
  Allowances& shared_;
  Tick now_;
  std::uint64_t engine_steps_ = 0;
};

}  // namespace throng::script
