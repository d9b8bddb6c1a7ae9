#pragma once

// What passes between a launcher and the processes that it starts, besides their options.

#include <string>

#include "base/error.h"

namespace throng::proto {

/// The environment variable with the secret by which a launcher's processes know each other.
inline constexpr const char* pass_variable = "THRONG_PASS";

/// Empty in a process that was started by hand.
std::string launcher_pass();

/// Another process of the cluster has gone, so this one is not at fault.
class PeerLost : public Failure {
 public:
  using Failure::Failure;
};

/// Another process of the cluster hangs.
class PeerSilent : public Failure {
 public:
  using Failure::Failure;
};

/// Starting the cluster again would not help.
class Hopeless : public Failure {
 public:
  using Failure::Failure;
};

// Only a launcher sees these exit statuses. Started by hand, a process gives 1 for each.
inline constexpr int exit_hopeless = 3;
inline constexpr int exit_peer_lost = 4;
inline constexpr int exit_peer_silent = 5;

/// Tells the user why this process ends, unless its launcher will, and returns the exit status.
int report_process_failure(const std::exception& error);

}  // namespace throng::proto
