#pragma once

#include "city/service/city_service.h"
#include "controller/clock/delivery_queue.h"
#include "deploy/world/simulation.h"
#include "proto/files.pb.h"
#include "rbbs/service/rbbs_service.h"

namespace throng::deploy {

/// The four core services in one process, without sockets. Posts go through the controller's own
/// queue, so the result is that of `throng run`. Nothing is recorded, printed or launched.
class LocalCluster {
 public:
  /// Sees each service's result for each grant, and may change it before its posts are queued.
  using Observer = std::function<void(const std::string& service, proto::GrantDone&)>;

  /// Resumes from `saved` if that has snapshots. Throws InputError if the run cannot start.
  LocalCluster(proto::RunSpec run, const city::City& compiled, agentlib::Ranks* ranks = nullptr,
               const proto::Checkpoint& saved = {});

  /// Runs set-up rounds until no post is left. A resumed run needs none.
  void set_up(const Observer& observer = {});
  /// Queues a command, as the journal holds it, for the tick that it is stamped with.
  void submit(const proto::Post& command) { queue_.schedule(command); }
  void step(const Observer& observer = {}) { grant(1, observer); }
  proto::Checkpoint checkpoint();
  /// Replaces RBBS with a copy that is restored from its saved state.
  void restart_rbbs();
  void validate() const;

  city::CityService& city_service() { return city_; }
  rbbs::Engine& engine() { return rbbs_->engine(); }
  Simulation& simulation() { return simulation_; }

 private:
  proto::Participant& join(const std::string& service, const proto::Checkpoint& saved);
  std::unique_ptr<rbbs::RbbsService> start_rbbs(const proto::Checkpoint& saved);
  void grant(Tick ticks, const Observer& observer);

  proto::RunSpec run_;
  Tick tick_;
  std::map<std::string, proto::Participant> participants_;
  city::CityService city_;
  std::unique_ptr<rbbs::RbbsService> rbbs_;
  Simulation simulation_;
  controller::ServiceRegistry registry_;
  controller::Trace trace_;
  controller::DeliveryQueue queue_{registry_, trace_};
};

}  // namespace throng::deploy
