#pragma once

#include "base/error.h"
#include "proto/window.h"
#include "smartobjects/runtime/object.h"

namespace throng::smartobjects {

/// The objects whose placing has been accepted but not yet executed, so that the next command can
/// name them. This is not simulation state, so only checks may read it.
class PendingObjects {
 public:
  /// Throws InputError if the name is already pending. At tick 0, a scenario may reuse a name.
  void add(const std::string& name, KindId kind, Tick now) {
    const auto [entry, is_new] = by_name_.try_emplace(fold(name));
    // An accepted command is executed within two windows, so an older entry is stale.
    if (!is_new && now > 0 && now <= entry->second.since + 2 * proto::window_ticks)
      throw InputError("there is an object named {} already", name);
    entry->second = {kind, now};
  }

  void forget(std::string_view name) { by_name_.erase(fold(name)); }

  /// Returns an invalid id if no pending object has that name.
  KindId kind_of(std::string_view name) const {
    const auto found = by_name_.find(fold(name));
    return found == by_name_.end() ? KindId() : found->second.kind;
  }

 private:
  struct Entry {
    KindId kind;
    Tick since = 0;
  };

  std::map<std::string, Entry> by_name_;
};

}  // namespace throng::smartobjects
