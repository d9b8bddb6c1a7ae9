#include "deploy/local/local_cluster.h"

#include "city/service/query_handlers.h"

namespace throng::deploy {

LocalCluster::LocalCluster(proto::RunSpec run, const city::City& compiled, agentlib::Ranks* ranks,
                           const proto::Checkpoint& saved)
    : run_(std::move(run)),
      tick_(saved.tick()),
      city_(join(proto::city_service, saved), compiled),
      rbbs_(start_rbbs(saved)),
      simulation_(join(proto::crowd_service, saved), join(proto::object_service, saved), compiled,
                  ranks) {
  for (auto& [service, participant] : participants_) {
    registry_.add(participant.finish_loading(), true);
  }
  for (const proto::Post& post : saved.mail()) {
    queue_.enqueue(post);
  }
}

proto::Participant& LocalCluster::join(const std::string& service, const proto::Checkpoint& saved) {
  proto::Welcome welcome;
  *welcome.mutable_run() = run_;
  welcome.set_tick(tick_);
  welcome.set_first_new_tick(never);  // As in a replay, no tick has effects outside the simulation.
  for (const proto::Snapshot& snapshot : saved.snapshots()) {
    if (snapshot.service() == service) *welcome.mutable_saved() = snapshot;
  }
  participants_.erase(service);
  proto::Participant& participant = participants_.try_emplace(service, service).first->second;
  participant.start(std::move(welcome));
  return participant;
}

std::unique_ptr<rbbs::RbbsService> LocalCluster::start_rbbs(const proto::Checkpoint& saved) {
  return std::make_unique<rbbs::RbbsService>(join(proto::rbbs_service, saved),
                                             city::answer(city_.city(), proto::ListPlaces()));
}

void LocalCluster::set_up(const Observer& observer) {
  do {
    grant(0, observer);
  } while (queue_.has_posts());
}

void LocalCluster::grant(Tick ticks, const Observer& observer) {
  auto due = queue_.take_due(tick_, ticks > 0);
  for (auto& [service, participant] : participants_) {
    proto::Grant message;
    message.set_first_tick(tick_);
    message.set_ticks(ticks);
    std::ranges::move(due[service], RepeatedFieldBackInserter(message.mutable_mail()));
    participant.begin_grant(std::move(message));
  }
  city_.run_grant();
  rbbs_->run_grant();
  simulation_.begin_grant();
  for (const Tick end = tick_ + ticks; tick_ < end; ++tick_) {
    simulation_.step();
  }
  for (auto& [service, participant] : participants_) {
    proto::GrantDone result = participant.end_grant();
    if (observer) observer(service, result);
    queue_.enqueue(service, result);
  }
}

proto::Checkpoint LocalCluster::checkpoint() {
  proto::Checkpoint saved;
  saved.set_tick(tick_);
  for (auto& [service, participant] : participants_) {
    (*saved.add_snapshots() = participant.snapshot({})).set_service(service);
  }
  std::ranges::copy(queue_.posts(), RepeatedFieldBackInserter(saved.mutable_mail()));
  return saved;
}

void LocalCluster::restart_rbbs() {
  rbbs_ = start_rbbs(checkpoint());
  participants_.at(proto::rbbs_service).finish_loading();
}

void LocalCluster::validate() const {
  for (const auto& [service, participant] : participants_) {
    participant.validate();
  }
}

}  // namespace throng::deploy
