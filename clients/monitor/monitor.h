#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace throng::clients {

/// The command-line options as typed.
struct MonitorOptions {
  std::string connect;
  std::string key;
  std::vector<std::string> topics;
  bool json = false;
  /// The number of reports to print; 0 for no limit.
  std::uint64_t count = 0;
  /// How many earlier events to begin with.
  std::uint64_t back = 0;
  double every = 1;
  std::string region;
  std::vector<std::string> lines;
  std::vector<std::string> areas;
  std::string prometheus;
};

/// Reports on a running cluster until the run ends or the count is reached.
void run_monitor(const MonitorOptions& options);

}  // namespace throng::clients
