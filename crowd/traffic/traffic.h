#pragma once

#include "base/sections.h"
#include "crowd/traffic/driving/pedestrian_sensing.h"
#include "crowd/traffic/driving/wait_priority.h"
#include "crowd/traffic/traffic_counters.h"
#include "crowd/traffic/transit/buses.h"

namespace throng::traffic {

struct Demand {
  std::uint32_t cars = 0;
  std::uint32_t bicycles = 0;
  bool has_buses = true;
  /// If set, the timetable replaces the map's bus routes.
  std::optional<city::Timetable> timetable;
  Seed seed = 0;
  city::Calendar calendar;
};

/// All the vehicles of a city. They run on the lead rank, and meet people only through agentlib.
class Traffic {
 public:
  /// Throws InputError if the timetable is not for this city.
  Traffic(const Demand& demand, TrafficContext context);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() { context_.mailboxes.is_in_traffic = {}; }

  /// Adds the cars and bicycles. Call after adding people. Throws InputError if they do not fit.
  void populate();
  /// Runs the traffic phase of a tick.
  void advance();
  TrafficOutbox take_outbox() { return std::exchange(context_.outbox, {}); }

  const Streets& streets() const { return streets_; }
  const BusLines& lines() const { return lines_; }
  const Buses& buses() const { return buses_; }
  Passengers& passengers() { return passengers_; }
  const Passengers& passengers() const { return passengers_; }
  static std::string_view explain(StopReason stop_reason);
  std::string name_of(VehicleId id) const;

  void save(StateWriter& state) const;
  /// While the lane network is the one that was saved, the run goes on bit for bit. Otherwise each
  /// vehicle that the difference affects is put back where it was, and plans its path afresh.
  void restore(StateReader& state);
  void validate() const;
  THRONG_FIELDS(random_trips_, buses_, counters_);

 private:
  void apply_city_changes(Tick now);
  void update_plan(VehicleId id, Tick now);
  float choose_speed(VehicleId id, float clear_distance, Tick now);
  void move(VehicleId id, float speed, Tick now);
  void remove_finished_vehicles();

  TrafficContext context_;
  const agentlib::PopulationView& population_ = context_.population;
  std::uint32_t cars_;
  std::uint32_t bicycles_;
  city::Calendar calendar_;
  city::RoadSearch search_{context_.atlas.city().roads};
  /// Used only during construction, and then moved into `lines_`.
  RoutedLines routed_;
  Streets streets_;
  BusLines lines_;
  RandomTrips random_trips_;
  Passengers passengers_{lines_, context_};
  Buses buses_{lines_, streets_, random_trips_, passengers_, context_};
  PedestrianSensing pedestrian_sensing_{streets_};
  WaitPriority wait_priority_{streets_};
  TrafficCounters counters_;
  std::optional<std::uint64_t> changes_noticed_;
  std::vector<float> speeds_;
};

}  // namespace throng::traffic
