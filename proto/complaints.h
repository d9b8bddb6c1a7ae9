#pragma once

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "proto/service.h"

namespace throng::proto {

/// Prints a service's warnings to standard error. Each text is printed once, only the first 20 are
/// printed, and ticks that are run again after a restore print nothing.
class Complaints {
 public:
  void utter(const std::string& text, const Service& service) {
    constexpr std::size_t most = 20;
    const bool is_new = service.tick() >= service.welcome().first_new_tick();
    if (is_new && uttered_.size() < most && uttered_.insert(text).second)
      std::cerr << fmt::format("throng: {}\n", text);
  }

 private:
  std::set<std::string> uttered_;
};

}  // namespace throng::proto
