#pragma once

#include <memory>

#include "clients/json_output.h"

namespace prometheus {
class Exposer;
}

namespace throng::clients {

/// Serves the latest reports to Prometheus.
class PrometheusExporter {
 public:
  /// Listens at `HOST:PORT`, or at `PORT` on the loopback interface. Throws InputError.
  explicit PrometheusExporter(const std::string& address);
  PrometheusExporter(const PrometheusExporter&) = delete;
  PrometheusExporter& operator=(const PrometheusExporter&) = delete;
  ~PrometheusExporter();

  /// Ignores all reports except stats and gauges.
  void add_report(const Json& report);

 private:
  class Collector;

  std::shared_ptr<Collector> collector_;
  std::unique_ptr<prometheus::Exposer> server_;
};

}  // namespace throng::clients
