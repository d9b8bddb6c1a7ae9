#pragma once

#include <functional>

#include "clients/json_output.h"

namespace throng::clients {

/// Ignores all reports except stats and gauges.
using MetricsSink = std::function<void(const Json& report)>;

/// Serves the latest reports to Prometheus, for as long as the result lives. Listens at
/// `HOST:PORT`, or at `PORT` on the loopback interface. Throws InputError.
MetricsSink serve_metrics(const std::string& address);

}  // namespace throng::clients
