#pragma once

#include "clients/json_output.h"
#include "clients/user_region.h"
#include "proto/frames.pb.h"
#include "proto/transport/connection.h"

namespace throng::clients {

/// Polls a cluster for its current state. Each report describes one tick, and its rates cover the
/// time since the previous report.
class Sampler {
 public:
  struct Selection {
    proto::ReadGauges gauges;
    /// Unset for the whole city.
    std::optional<UserRegion> region;
  };

  Sampler(proto::EventLoop& loop, proto::Connection& connection, const proto::Address& address,
          const Selection& selection)
      : loop_(loop), connection_(connection), address_(address), selection_(selection) {}

  Json stats();
  /// Returns a gap report for each gauge that has restarted, and then one report of all gauges.
  std::vector<Json> gauges();
  Json positions();

 private:
  struct TrafficSample {
    std::chrono::steady_clock::time_point at;
    proto::Traffic traffic;
  };

  proto::Frame fetch_frame(const proto::Watch& watch);

  proto::EventLoop& loop_;
  proto::Connection& connection_;
  const proto::Address& address_;
  const Selection& selection_;
  std::optional<TrafficSample> last_sample_;
  proto::GaugeReadings last_readings_;
  std::optional<proto::Location> origin_;
  std::optional<proto::Connection> frames_;
};

}  // namespace throng::clients
