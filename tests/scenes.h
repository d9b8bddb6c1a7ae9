#pragma once

// Small worlds that the tests and the benchmarks share.

#include "city/service/live_city.h"
#include "crowd/crowds.h"
#include "proto/run.pb.h"
#include "smartobjects/objects.h"
#include "tests/thread_ranks.h"

namespace throng::tests {

/// `POLYGON ((...))` for an upright rectangle, in double quotes.
std::string wkt_box(double west, double south, double east, double north);

/// A scenario: half a person a square metre on an open square, in four streams that cross.
std::string open_square(int people);

Path source_directory();

/// Where real maps are kept, which need not exist: `$THRONG_DATA`, or else `../shared/data`.
Path data_directory();

proto::RunSpec spec_of(const std::string& scenario);

/// The built-in town at its smallest, compiled once.
const city::Atlas& town();

/// A world in one process, whose questions for CITY are answered before the next tick.
class Scene {
 public:
  explicit Scene(const std::string& scenario, agentlib::Rank rank_count = 1);
  /// In that city, whatever the scenario's own is.
  Scene(const std::string& scenario, city::City compiled, agentlib::Rank rank_count = 1);
  Scene(proto::RunSpec spec, city::City compiled, agentlib::Rank rank_count = 1);

  /// As it would be restored from a checkpoint of the other.
  Scene(const std::string& scenario, const Scene& saved);

  /// Carries out an order, or a command for an object. Throws InputError if it cannot be followed.
  void say(const std::string& sentence);
  void step();
  /// Returns whether it came true within that many ticks.
  bool step_until(const std::function<bool()>& is_true, Tick most);
  void step(Tick ticks) {
    step_until([] { return false; }, ticks);
  }
  /// In order of id.
  std::vector<agentlib::Person> people() const;
  std::vector<agentlib::Body> bodies() const;
  /// Of those outdoors, in order of id and in the scenario's coordinates.
  std::vector<Vec2> positions() const;
  /// Of a group's or a crowd's people, in order of id.
  std::vector<Vec2> positions_of(const std::string& name) const;
  std::vector<PersonId> people_of(const std::string& name) const;
  std::size_t count(agentlib::Presence presence) const { return population.count(presence); }
  std::vector<crowd::Outbox::Event> events_of(std::string_view type) const;
  const smartobjects::Object& object(std::string_view name) const;
  /// One of an object's settings or variables, or its state, as it is spelt.
  std::string value_of(std::string_view name, std::string_view field = "state") const;
  std::string state() const;

  proto::RunSpec run;
  city::LiveCity city;
  const city::Atlas& atlas = city.atlas();
  const city::Router& router = city.router();
  ThreadRanks ranks;
  agentlib::Population population;
  smartobjects::Objects objects;
  crowd::Crowds crowds;
  Tick tick = 0;
  /// Of where the last step left everybody.
  std::uint64_t fingerprint = 0;
  std::vector<crowd::Outbox::Outcome> outcomes;
  std::vector<smartobjects::Outbox::ProgramCall> program_calls;
  std::vector<crowd::Outbox::Event> events;
  std::size_t tiles_rebuilt = 0;
  std::size_t routes_asked = 0;
  /// Whether CITY hears of jams.
  bool reports_jams = true;

 private:
  Scene(proto::RunSpec spec, city::City compiled, std::string_view saved_city,
        agentlib::Rank rank_count);

  Vec2 origin() const;
  void make_changes();
  void take(const city::LiveCity::Applied& applied);
  void hear_from_objects();
  /// Returns whether there were any.
  bool answer_questions();
};

}  // namespace throng::tests
