#pragma once

#include <chrono>
#include <optional>

#include "proto/cluster.pb.h"

namespace throng::controller {

/// Decides when a silent service is late, and when it is given up. Time is counted in probes, so
/// that no service times out while the machine is suspended.
class ServiceHealth {
 public:
  static constexpr std::chrono::milliseconds probe_period{200};

  explicit ServiceHealth(std::chrono::milliseconds patience)
      : patience_(std::max<std::uint64_t>(patience / probe_period, 1)) {}

  void count_probe() { ++now_; }
  std::uint64_t now() const { return now_; }
  /// Until this call, core services may take as long as they need.
  void start_checks() { checks_since_ = now_; }

  /// These two return why the service must be dropped, if it must. For a core service they throw.
  static std::string explain_disconnection(const std::string& service);
  std::string check_silence(const std::string& service, std::uint64_t silent_since) const;
  void describe(std::uint64_t silent_since, proto::Traffic::Health& health) const;

 private:
  std::uint64_t patience_;
  std::uint64_t now_ = 0;
  std::optional<std::uint64_t> checks_since_;
};

}  // namespace throng::controller
