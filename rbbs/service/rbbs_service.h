#pragma once

#include "proto/transport/keys.h"

namespace throng::rbbs {

/// Runs the RBBS service until the run ends.
void run_rbbs_service(const proto::Address& controller);

}  // namespace throng::rbbs
