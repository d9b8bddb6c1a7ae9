#pragma once

// The secret and the exit statuses that pass between a launcher and its child processes.

#include <string>

#include "base/error.h"

namespace throng::proto {

/// The environment variable with the secret by which a launcher's processes recognise each other.
inline constexpr const char* secret_variable = "THRONG_PASS";

/// Returns an empty string in a process that was started by hand.
std::string launcher_secret();

/// Another process of the cluster has exited, so this process is not at fault.
class PeerLost : public Failure {
 public:
  using Failure::Failure;
};

/// Another process of the cluster has stopped responding.
class PeerUnresponsive : public Failure {
 public:
  using Failure::Failure;
};

/// The checkpoint that the run was restored from has been set aside, so a restart goes further
/// back.
class CheckpointRefused : public Failure {
 public:
  using Failure::Failure;
};

/// A failure that restarting the cluster would not fix.
class FatalError : public Failure {
 public:
  using Failure::Failure;
};

// Only a launcher sees these exit statuses. A process that was started by hand exits with 1.
inline constexpr int exit_fatal = 3;
inline constexpr int exit_peer_lost = 4;
inline constexpr int exit_peer_unresponsive = 5;
inline constexpr int exit_checkpoint_refused = 6;

/// Prints the error, unless the launcher will report it, and returns the exit status.
int report_process_failure(const std::exception& error);

}  // namespace throng::proto
