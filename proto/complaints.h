#pragma once

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "proto/service.h"

namespace throng::proto {

/// What a service writes to standard error about a run that goes on: each text once, only the first
/// few, and none for a tick that is being run again after a restore.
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
