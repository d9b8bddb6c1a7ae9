#include "controller/routing/service_health.h"

#include "proto/service/launcher_protocol.h"
#include "proto/service/service.h"

namespace throng::controller {

std::string ServiceHealth::explain_disconnection(const std::string& service) {
  if (proto::is_core(service))
    throw proto::PeerLost("{} has stopped; start the cluster again to restore the run", service);
  return "stopped";
}

std::string ServiceHealth::check_silence(const std::string& service,
                                         std::uint64_t silent_since) const {
  if (proto::is_core(service)) silent_since = std::max(silent_since, checks_since_.value_or(now_));
  if (now_ - silent_since <= patience_) return "";
  const std::chrono::duration<double> timeout = probe_period * patience_;
  std::string reason = fmt::format("was silent for {:g} s", timeout.count());
  if (proto::is_core(service)) throw proto::PeerUnresponsive("{} {}", service, reason);
  return reason;
}

void ServiceHealth::describe(std::uint64_t silent_since, proto::Traffic::Health& health) const {
  health.set_waited_seconds(
      std::chrono::duration<float>(probe_period * (now_ - silent_since)).count());
  health.set_state(health.waited_seconds() > 1 ? "late" : "ok");
}

}  // namespace throng::controller
