#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "base/files.h"

namespace throng::controller {

struct ControllerOptions {
  /// Holds the run. The caller must keep others out of it.
  Path directory;
  /// Where it takes connections with no key.
  std::string plain_endpoint;
  /// Where it takes those with one of `keys`. Both are empty if it has none.
  std::string secured_endpoint;
  Path keys;
  /// How long a service may be silent.
  std::chrono::milliseconds patience{};
};

/// Runs the controller until the run ends, or the process gets SIGINT or SIGTERM. `on_listening` is
/// called once the endpoints are bound.
void run_controller(const ControllerOptions& options, const std::function<void()>& on_listening);

}  // namespace throng::controller
