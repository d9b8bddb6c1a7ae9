#pragma once

#include "base/sections.h"
#include "crowd/measure/gauges.h"
#include "crowd/model/crowd_context.h"
#include "proto/measures.pb.h"

namespace throng::crowd {

/// Collects the figures for a run's report. All sums are integers, so they do not depend on threads
/// or ranks.
class RunStatistics {
 public:
  RunStatistics(const city::City& city, const agentlib::PopulationView& population,
                const Gauges& gauges);

  /// Call before the first tick, and after each tick.
  void update();
  void record_trips(const Outbox& outbox, Tick now);

  /// Drops the unfinished trips of people who have left.
  void forget(std::span<const PersonId> people);

  proto::Measures measures() const;
  /// Saves only what `measures` leaves out: the trips that are under way.
  void save(StateWriter& state) const { state.write(section, *this); }
  void restore(StateReader& state, proto::Measures measures);
  THRONG_FIELDS(trips_);

 private:
  static constexpr Section section{.name = "statistics", .is_hashed = false};

  struct Cell {
    std::uint64_t presence = 0;
    std::uint64_t crowded = 0;
    std::uint64_t travel = 0;
    Tick peak_at = 0;
    Vec2 peak_spot;
    Level peak_level = ground_level;
    std::uint8_t peak = 0;
  };
  struct Trip {
    Tick start = 0;
    std::uint16_t seconds_waited = 0;

    THRONG_FIELDS(start, seconds_waited);
  };

  using Histogram = std::map<std::uint32_t, std::uint64_t>;

  /// A row without the gauges, which are too costly to read at every tick.
  proto::Measures::Row head_count() const;
  proto::Measures::Row row() const;
  void sample(Tick period);

  const agentlib::PopulationView& population_;
  const Gauges& gauges_;
  /// The cells and histograms are kept separately, in a faster form.
  proto::Measures measures_;
  /// The grid's south-west corner, relative to the city's origin.
  Vec2 corner_;
  std::vector<Cell> cells_;
  Histogram trip_times_, waits_;
  /// The trips that are under way.
  SparseTable<PersonId, Trip> trips_;
};

}  // namespace throng::crowd
