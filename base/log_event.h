#pragma once

#include <string>

namespace throng::inline base {

/// An entry for the run's event log. The service that sends it on adds the tick.
struct LogEvent {
  std::string type;
  std::string who;
  std::string what;
  std::string why;
};

}  // namespace throng::inline base
