#pragma once

#include <chrono>

#include "agentlib/motion/bodies.h"
#include "agentlib/population_view.h"
#include "base/sections.h"
#include "proto/run.pb.h"

namespace throng::crowd {

/// Counting lines and areas. They are updated every tick, and do not affect a run's result.
class Gauges {
 public:
  /// Sets up the scenario's permanent gauges. Throws InputError if one lies outside the city.
  Gauges(const proto::RunSpec& run, const city::Origin& origin,
         const agentlib::PopulationView& population);

  /// Call between two ticks.
  void update();
  proto::GaugeReadings read_permanent() const;
  /// Reads the permanent gauges, then the requested ones, adding any new ones. Throws InputError.
  proto::GaugeReadings read(const proto::ReadGauges& request);

  /// Only the permanent gauges are saved.
  void save(StateWriter& state) const;
  void restore(StateReader& state);

 private:
  struct Totals {
    Tick since = 0;
    std::uint64_t forward = 0;
    std::uint64_t backward = 0;
    std::uint64_t crossing_speeds = 0;
    std::uint64_t presence = 0;

    THRONG_FIELDS(since, forward, backward, crossing_speeds, presence);
  };

  struct Counter {
    /// The serialised proto::Gauge.
    std::string key;
    std::string name;
    Level level = ground_level;
    /// A shape of two points is a line.
    Shape shape;
    Totals totals;
    /// The bodies near the line or in the area at the last update, in order of id.
    std::vector<agentlib::Body> last_bodies;
    std::chrono::steady_clock::time_point read_at;

    bool is_line() const { return shape.rings.front().size() == 2; }
    Segment line() const { return {shape.rings.front().front(), shape.rings.front().back()}; }
  };

  Counter counter_for(const proto::Gauge& gauge) const;
  std::vector<agentlib::Body> bodies_at(const Counter& counter) const;
  void drop_unread();
  static void count_crossings(Counter& counter, std::span<const agentlib::Body> now);
  float highest_pressure_in(const Counter& counter) const;
  void describe(const Counter& counter, proto::GaugeReadings::Reading& reading) const;

  const city::Origin& origin_;
  const agentlib::PopulationView& population_;
  /// The first `permanent_` counters are the scenario's.
  std::vector<Counter> counters_;
  std::size_t permanent_ = 0;
};

}  // namespace throng::crowd
