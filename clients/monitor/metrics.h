#pragma once

#include <memory>

#include "clients/json_forms.h"

namespace prometheus {
class Exposer;
}

namespace throng::clients {

/// Serves the latest reports to Prometheus.
class Metrics {
 public:
  /// At `PORT` of this machine alone, or at `HOST:PORT`. Throws InputError.
  explicit Metrics(const std::string& address);
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  /// It ignores all but stats and gauges.
  void take(const Json& report);

 private:
  class Latest;

  std::shared_ptr<Latest> latest_;
  std::unique_ptr<prometheus::Exposer> server_;
};

}  // namespace throng::clients
