#pragma once

// Small worlds that the tests and the benchmarks share.

#include "deploy/local/local_cluster.h"
#include "tests/support/thread_ranks.h"

namespace throng::tests {

/// Returns `POLYGON ((...))` for an axis-aligned rectangle, in double quotes.
std::string wkt_box(double west, double south, double east, double north);

/// Returns a scenario with four crossing streams on an open square, at 0.5 people per m².
std::string open_square(int people);

Path source_directory();

/// Returns the folder of real maps, which may not exist: `$THRONG_DATA`, or `../shared/data`.
Path data_directory();

proto::RunSpec spec_of(const std::string& scenario);

/// Returns the smallest built-in town, which is compiled only once.
const city::Atlas& town();

/// A LocalCluster, with shortcuts for tests. As in any run, CITY answers within two windows.
class TestWorld {
 public:
  explicit TestWorld(const std::string& scenario, agentlib::Rank rank_count = 1);
  /// Uses the `compiled` city instead of the scenario's.
  TestWorld(const std::string& scenario, city::City compiled, agentlib::Rank rank_count = 1);
  TestWorld(proto::RunSpec spec, city::City compiled, agentlib::Rank rank_count = 1,
            const proto::Checkpoint& saved = {});

  /// Restores a world from the state of `saved`, as from a checkpoint.
  TestWorld(const std::string& scenario, const TestWorld& saved);

  /// Executes an order, an object command or a city change. Throws InputError if it is refused.
  /// People learn of a city change at the next window.
  void say(const std::string& sentence);
  void step();
  /// Returns whether the condition became true within `max_ticks`.
  bool step_until(const std::function<bool()>& is_true, Tick max_ticks);
  void step(Tick ticks) {
    step_until([] { return false; }, ticks);
  }
  /// These two return their results in order of id.
  std::vector<agentlib::Person> people() const;
  std::vector<agentlib::Body> bodies() const;
  /// Returns the positions of people outdoors, in order of id and in the scenario's coordinates.
  std::vector<Vec2> positions() const;
  /// Returns the positions of a group's or a crowd's people, in order of id.
  std::vector<Vec2> positions_of(const std::string& name) const;
  std::vector<PersonId> people_of(const std::string& name) const;
  std::size_t count(agentlib::Presence presence) const { return population.count(presence); }
  std::vector<LogEvent> events_of(std::string_view type) const;
  const smartobjects::Object& object(std::string_view name) const;
  /// Returns an object's setting, variable or state as text.
  std::string value_of(std::string_view name, std::string_view field = "state") const;
  std::string state() const;

  proto::RunSpec run;
  city::City compiled_city;
  ThreadRanks ranks;
  /// Taking a checkpoint changes nothing that a test can see.
  mutable deploy::LocalCluster cluster;
  const city::LiveCity& city = cluster.city_service().city();
  const city::Router& router = city.router();
  const city::Atlas& atlas = cluster.simulation().atlas();
  agentlib::Population& population = cluster.simulation().population();
  smartobjects::Objects& objects = cluster.simulation().object_service().objects();
  crowd::Crowds& crowds = cluster.simulation().crowd_service().crowds();
  Tick tick = population.tick();
  /// The hash of all positions after the last step.
  std::uint64_t fingerprint = 0;
  std::vector<crowd::Outbox::Outcome> outcomes;
  std::vector<smartobjects::Outbox::ProgramCall> program_calls;
  std::vector<LogEvent> events;
  /// Each firing of a rule as `who: rule`, and RBBS's other events.
  std::vector<std::string> rule_firings;
  std::vector<LogEvent> other_events;
  std::size_t tiles_rebuilt = 0;
  std::size_t routes_requested = 0;
  /// Whether jams are reported to CITY.
  bool reports_jams = true;
  /// Whether the validators run every so many ticks. Benchmarks turn them off.
  bool validates = true;

 private:
  Vec2 origin() const;
  void observe(const std::string& service, proto::GrantDone& result);
};

}  // namespace throng::tests
