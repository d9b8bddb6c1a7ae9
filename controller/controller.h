#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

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
  /// The external programs that objects may start. No stored file has a say in this.
  std::vector<std::string> allowed_programs;
  /// Removes the run's report, when the run goes on and outdates it.
  std::function<void()> remove_report;
};

/// Runs the controller until the run ends, or the process gets SIGINT or SIGTERM. `on_listening` is
/// called once the endpoints are bound.
void run_controller(const ControllerOptions& options, const std::function<void()>& on_listening);

}  // namespace throng::controller
