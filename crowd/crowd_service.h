#pragma once

#include "crowd/crowds.h"
#include "crowd/gauges.h"
#include "crowd/lookout.h"
#include "crowd/recorder.h"
#include "crowd/survey.h"
#include "proto/complaints.h"
#include "proto/crowd.pb.h"
#include "proto/service.h"

namespace throng::crowd {

/// The CROWD service: connects Crowds to the cluster, and saves and records the population.
class CrowdService {
 public:
  /// Populates the world, or restores it from the service's checkpoint.
  CrowdService(proto::Service& service, city::Atlas& atlas, agentlib::Population& population,
               agentlib::Usables& usables, const proto::FrameSource& world);
  CrowdService(const CrowdService&) = delete;
  CrowdService& operator=(const CrowdService&) = delete;

  /// Call after each set-up round's messages. Throws InputError if the scenario cannot be run.
  void set_up();
  /// Call at the start of a tick.
  void prepare();
  /// Runs the crowd phase of a tick.
  void advance(Tick tick, std::span<const agentlib::Notice> notices);
  /// Runs the traffic phase, which follows the crowd phase.
  void drive();
  /// Call after everybody has moved.
  void observe();
  /// Call between two ticks, before the second tick's messages are delivered.
  void record();
  proto::Frame frame(const proto::Watch& watch) const;
  /// Counts from the start of this process.
  std::uint64_t city_changes_seen() const { return city_changes_seen_; }

 private:
  void listen();
  void report_densities();
  void report(const Outbox::Outcome& outcome);
  void flush();
  proto::Densities densities() const;
  proto::Census census(const proto::GetCensus& request) const;
  void tell_news();
  void save(ArchiveWriter& archive, proto::Snapshot& snapshot);

  proto::Service& service_;
  city::Atlas& atlas_;
  agentlib::Population& population_;
  const proto::FrameSource& world_;
  Crowds crowds_;
  Lookout lookout_{crowds_, population_};
  std::optional<Gauges> gauges_;
  std::optional<Survey> survey_;
  std::uint64_t city_changes_seen_ = 0;
  std::optional<Recorder> recorder_;
  /// The ticks between density reports to CITY, and whether the last report showed a jam.
  Tick density_period_ = never;
  bool has_reported_jams_ = false;
  proto::Complaints complaints_;
};

}  // namespace throng::crowd
