#pragma once

#include "agentlib/shards/agent_directory.h"
#include "base/random.h"
#include "crowd/traffic/driving/stored_vehicles.h"

namespace throng::traffic {

/// Cars and bicycles, which drive from one random street to the next. A vehicle that reaches a dead
/// end, or a street without through traffic, is removed. A replacement enters where a road begins.
class RandomTrips {
 public:
  RandomTrips(Streets& streets, const city::RoadSearch& search,
              const agentlib::AgentDirectory& people, Seed seed);

  /// Spreads `count` vehicles of the mode's types over the roads. Throws InputError if too many.
  void add_initial(TravelMode mode, std::uint32_t count);
  /// Adds replacements for some of the vehicles that have left.
  void add_replacements(Tick now);
  void on_vehicle_left(VehicleKind kind) { ++replacements_due_[kind]; }

  /// Appends the route to a new destination.
  void extend_route(VehicleId id, Tick now);
  /// Measures the delay on each carriageway, for the routes that are chosen from now on.
  void measure_delays(Tick now);
  void avoid_jams(VehicleId id, Tick now);

  /// Reads the overlay's closures, and reroutes the vehicles that are heading into one.
  void apply_closures(const city::Overlay& overlay, Tick now);
  /// Gives a new route to each vehicle whose route has been closed ahead of it.
  void avoid_closures(Tick now);
  /// Whether a closure or the time of day keeps the mode off a step of the route from `first_step`
  /// on, or from turning into one.
  bool is_closed(std::span<const CarriagewayId> route, std::size_t first_step,
                 TravelMode mode) const;

  /// Call after reading the fields, whose ids are then those of `names`.
  void renumber(const NetworkNames& names);
  THRONG_FIELDS(replacements_due_, closed_, delays_, expected_delays_);

 private:
  /// The carriageways that one kind of vehicle may use.
  struct Roads {
    std::vector<CarriagewayId> ways;
    /// The cumulative length of `ways`.
    std::vector<float> cumulative_length;
    /// The carriageways that nothing leads into, and that are long or lead somewhere.
    std::vector<CarriagewayId> entries;

    CarriagewayId draw(Random& random) const;
  };

  bool try_to_add(VehicleKind kind, CarriagewayId way, bool is_entering, Random& random, Tick now);
  /// Routes from the end of a step to a random destination. Empty if there is nowhere to go.
  std::vector<CarriagewayId> route_from(const Vehicle& vehicle, std::size_t step, Tick now);
  std::vector<LinkId> links_along(std::span<const CarriagewayId> ways) const;
  float delay_on(std::span<const CarriagewayId> ways) const;
  void append(VehicleId id, std::span<const CarriagewayId> onward);
  bool is_closed(CarriagewayId way) const { return closed_.contains(way); }

  Streets& streets_;
  const city::RoadSearch& search_;
  const agentlib::AgentDirectory& people_;
  Seed seed_;
  Table<VehicleKind, Roads> roads_;
  city::RoadTree tree_;

  std::map<VehicleKind, std::uint32_t> replacements_due_;
  std::set<CarriagewayId> closed_;
  /// The recent delay on each carriageway, in seconds.
  Table<CarriagewayId, float> delays_;
  /// Each carriageway's delay, plus the delay beyond it that a driver can no longer avoid.
  Table<CarriagewayId, float> expected_delays_;
};

/// Whether nobody stands where a vehicle is about to appear.
bool is_clear_of_people(const Track& lane, float along, VehicleKind kind,
                        const agentlib::AgentDirectory& people);

}  // namespace throng::traffic
