#pragma once

#include "proto/window.h"
#include "smartobjects/object.h"

namespace throng::smartobjects {

/// The objects that have been accepted and are not placed yet, so that the next sentence can name
/// them. Only checks may read this, since it is no part of the state.
class Promises {
 public:
  /// Throws InputError if that name has just been promised. A scenario, at tick 0, may use one
  /// again.
  void add(const std::string& name, KindId kind, Tick now) {
    const auto [entry, is_new] = by_name_.try_emplace(fold(name));
    // A command is carried out within two windows.
    if (!is_new && now > 0 && now <= entry->second.since + 2 * proto::window_ticks)
      throw InputError("there is an object named {} already", name);
    entry->second = {kind, now};
  }

  void forget(std::string_view name) { by_name_.erase(fold(name)); }

  /// None if there is no such promise.
  KindId kind_of(std::string_view name) const {
    const auto found = by_name_.find(fold(name));
    return found == by_name_.end() ? KindId() : found->second.kind;
  }

 private:
  struct Promise {
    KindId kind;
    Tick since = 0;
  };

  std::map<std::string, Promise> by_name_;
};

}  // namespace throng::smartobjects
