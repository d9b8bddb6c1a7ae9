#pragma once

#include "base/sections.h"
#include "crowd/crowds.h"
#include "crowd/measure/gauges.h"
#include "crowd/measure/recorder.h"
#include "crowd/measure/run_statistics.h"
#include "crowd/service/rule_feed.h"
#include "proto/crowd.pb.h"
#include "proto/service/service.h"

namespace throng::crowd {

/// The CROWD service: connects Crowds to the cluster, and saves and records the population.
class CrowdService {
 public:
  /// Populates the world, or restores it from the service's checkpoint.
  CrowdService(proto::Participant& participant, city::Atlas& atlas,
               agentlib::Population& population, agentlib::ObjectQueries& object_queries);
  CrowdService(const CrowdService&) = delete;
  CrowdService& operator=(const CrowdService&) = delete;

  /// Answers requests, and records the frames of `world`. Both need a controller.
  void serve(proto::Service& service, const proto::FrameSource& world);

  /// Call after each set-up round's messages. Throws InputError if the scenario cannot be run.
  void set_up();
  /// Call at the start of a tick.
  void prepare();
  /// These two follow the minds' and the traffic's phase, and send what the crowd model has raised.
  void finish_plans();
  void finish_traffic();
  /// Call after everybody has moved.
  void observe();
  /// Call between two ticks, before the second tick's messages are delivered.
  void record();

  Crowds& crowds() { return crowds_; }
  const Crowds& crowds() const { return crowds_; }
  /// Counts from the start of this process.
  std::uint64_t city_changes_seen() const { return city_changes_seen_; }

  THRONG_FIELDS(density_period_, has_reported_jams_);

 private:
  void receive_posts();
  void apply(std::span<const city::Change> changes);
  void react_to_changes();
  void flush();
  proto::Densities densities() const;
  proto::Census census(const proto::GetCensus& request) const;
  void post_rule_feed();
  void save(StateWriter& state, proto::Snapshot& snapshot);

  proto::Participant& participant_;
  city::Atlas& atlas_;
  agentlib::Population& population_;
  Crowds crowds_;
  RuleFeed rule_feed_{crowds_};
  std::optional<Gauges> gauges_;
  std::optional<RunStatistics> statistics_;
  std::uint64_t city_changes_seen_ = 0;
  /// The ground and doors of the changes that have been delivered for this tick, as one edit.
  std::optional<city::CityEdit> changed_ground_;
  std::optional<Recorder> recorder_;
  const proto::FrameSource* recorded_world_ = nullptr;
  /// The ticks between density reports to CITY, and whether the last report showed a jam.
  Tick density_period_ = never;
  bool has_reported_jams_ = false;
};

}  // namespace throng::crowd
