#pragma once

// No check on loading can prove that a checkpoint is one that a run has written. So a service that
// finds its state inconsistent, then or later, tells the controller, which knows where it came
// from.

#include <exception>

#include "proto/transport/keys.h"

namespace throng::proto {

/// Sends ReportBadState if bad data can have caused the error. Throws PeerLost if the controller
/// then ends, in order to go back to an earlier checkpoint.
void report_bad_state(const Address& controller, const std::exception& error);

}  // namespace throng::proto
