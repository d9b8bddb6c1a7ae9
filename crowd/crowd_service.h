#pragma once

#include "crowd/crowds.h"
#include "crowd/recorder.h"
#include "proto/crowd.pb.h"
#include "proto/service.h"

namespace throng::crowd {

/// CROWD: ties the crowds to the cluster's messages, and saves and records the population.
class CrowdService {
 public:
  /// Populates the world, or restores it from the service's checkpoint.
  CrowdService(proto::Service& service, city::Atlas& atlas, agentlib::Population& population);
  CrowdService(const CrowdService&) = delete;
  CrowdService& operator=(const CrowdService&) = delete;

  /// After the mail of a round of set-up. Throws InputError if the scenario cannot be run.
  void set_up();
  /// This service's phase of a tick.
  void advance(Tick tick, std::span<const agentlib::Notice> notices);
  /// With the state between two ticks, before the second one's mail.
  void record(Tick tick);

 private:
  void listen();
  /// Reports an order that cannot be followed as failed.
  void follow(const std::string& group, const std::string& goal,
              const std::function<void()>& order);
  void report(const Outbox::Outcome& outcome);
  void flush();
  proto::GroupStatus status_of(const std::string& name) const;
  proto::Census census() const;
  proto::Snapshot save();

  proto::Service& service_;
  city::Atlas& atlas_;
  agentlib::Population& population_;
  Crowds crowds_;
  std::optional<Recorder> recorder_;
};

}  // namespace throng::crowd
