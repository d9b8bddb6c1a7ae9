#pragma once

#include <functional>
#include <string>

#include "base/files.h"

namespace throng::controller {

/// Runs the controller of the run that is stored in `directory`, until that ends or the process
/// gets SIGINT or SIGTERM. `on_listening` is told the endpoint once it is bound.
void run_controller(const Path& directory, const std::string& endpoint,
                    const std::function<void(const std::string&)>& on_listening);

}  // namespace throng::controller
