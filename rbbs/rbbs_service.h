#pragma once

#include <string>

namespace throng::rbbs {

/// Runs the RBBS service until the run ends.
void run_rbbs_service(const std::string& endpoint);

}  // namespace throng::rbbs
