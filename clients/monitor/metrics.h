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
  /// Listens at `HOST:PORT`, or at `PORT` on the loopback interface. Throws InputError.
  explicit Metrics(const std::string& address);
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  /// Ignores all reports except stats and gauges.
  void take(const Json& report);

 private:
  class Latest;

  std::shared_ptr<Latest> latest_;
  std::unique_ptr<prometheus::Exposer> server_;
};

}  // namespace throng::clients
