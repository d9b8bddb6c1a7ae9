#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "base/files.h"

namespace throng::controller {

struct ControllerOptions {
  /// The run directory. The caller must hold its lock.
  Path directory;
  /// The endpoint for connections without a key.
  std::string plain_endpoint;
  /// The endpoint for connections with a key from the directory `keys`. Both may be empty.
  std::string secured_endpoint;
  Path keys;
  /// How long a service may be unresponsive.
  std::chrono::milliseconds patience{};
};

/// Runs the controller until the run ends, or the process gets SIGINT or SIGTERM. `on_listening` is
/// called once the endpoints are bound.
void run_controller(const ControllerOptions& options, const std::function<void()>& on_listening);

}  // namespace throng::controller
