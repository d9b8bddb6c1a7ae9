#pragma once

#include "clients/json_forms.h"
#include "proto/connection.h"
#include "proto/frames.pb.h"

namespace throng::clients {

/// Asks a cluster how things stand. Each report is of one tick, and its rates are for the time
/// since the one before.
class Sampler {
 public:
  struct Wishes {
    proto::ReadGauges gauges;
    /// West, south, east and north in the user's own coordinates; empty for the whole city.
    std::vector<double> region;
  };

  Sampler(proto::EventLoop& loop, proto::Connection& connection, const proto::Address& address,
          const Wishes& wishes)
      : loop_(loop), connection_(connection), address_(address), wishes_(wishes) {}

  Json stats();
  /// One report of them all, after a gap for each that has had to begin again.
  std::vector<Json> gauges();
  Json positions();

 private:
  struct Look {
    std::chrono::steady_clock::time_point at;
    proto::Traffic traffic;
  };

  proto::Frame fetch_frame(const proto::Watch& watch);

  proto::EventLoop& loop_;
  proto::Connection& connection_;
  const proto::Address& address_;
  const Wishes& wishes_;
  std::optional<Look> last_look_;
  proto::GaugeReadings last_readings_;
  std::optional<proto::Location> origin_;
  std::optional<proto::Connection> frames_;
};

}  // namespace throng::clients
