#pragma once

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "proto/service/participant.h"

namespace throng::proto {

/// Prints a service's warnings to standard error. Each text is printed once, only the first 20 are
/// printed, and ticks that are run again after a restore print nothing.
class WarningLog {
 public:
  void warn(const std::string& text, const Participant& service) {
    constexpr std::size_t max_warnings = 20;
    const bool is_new = service.tick() >= service.welcome().first_new_tick();
    if (is_new && printed_.size() < max_warnings && printed_.insert(text).second)
      std::cerr << fmt::format("throng: {}\n", text);
  }

 private:
  std::set<std::string> printed_;
};

}  // namespace throng::proto
