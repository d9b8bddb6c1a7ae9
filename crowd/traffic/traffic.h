#pragma once

#include "crowd/traffic/buses.h"
#include "crowd/traffic/counters.h"
#include "crowd/traffic/seniority.h"
#include "crowd/traffic/sightlines.h"

namespace throng::traffic {

struct Demand {
  std::uint32_t cars = 0;
  std::uint32_t bicycles = 0;
  bool has_buses = true;
  /// If set, the timetable replaces the map's bus routes.
  std::optional<city::Timetable> timetable;
  Seed seed = 0;
  /// The time of day at which the run begins.
  Tick start = 0;
};

/// All the vehicles of a city. They run on the lead rank, and meet people only through agentlib.
class Traffic {
 public:
  /// Throws InputError if the timetable is not for this city.
  Traffic(const Demand& demand, const city::Atlas& atlas, agentlib::Population& population,
          agentlib::Usables& usables);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() { population_.keep_clear_of({}); }

  /// Adds the cars and bicycles. Call after adding people. Throws InputError if they do not fit.
  void populate();
  /// Runs the traffic phase of a tick.
  void advance();
  News take_news() { return std::exchange(news_, {}); }

  const Streets& streets() const { return streets_; }
  const Lines& lines() const { return lines_; }
  const Buses& buses() const { return buses_; }
  Passengers& passengers() { return passengers_; }
  const Passengers& passengers() const { return passengers_; }
  static std::string_view explain(Hindrance hindrance);
  std::string name_of(VehicleId id) const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  void take_changes(Tick now);
  void look_ahead(VehicleId id, Tick now);
  float choose_speed(VehicleId id, float way_clear, Tick now);
  float wanted_speed(const Vehicle& vehicle) const;
  void move(VehicleId id, float speed, Tick now);
  void remove_those_who_have_left();

  const city::Atlas& atlas_;
  agentlib::Population& population_;
  agentlib::Usables& usables_;
  std::uint32_t cars_;
  std::uint32_t bicycles_;
  News news_;
  city::RoadSearch search_;
  /// Used only during construction, and then moved into `lines_`.
  RoutedLines routed_;
  Streets streets_;
  Lines lines_;
  Roamers roamers_;
  Passengers passengers_{lines_, atlas_, population_, usables_, news_};
  Buses buses_{lines_, streets_, roamers_, passengers_, population_.people(), usables_, news_};
  Sightlines sightlines_{streets_};
  Seniority seniority_{streets_};
  Counters counters_;
  std::optional<std::uint64_t> changes_noticed_;
  std::vector<float> speeds_;
};

}  // namespace throng::traffic
