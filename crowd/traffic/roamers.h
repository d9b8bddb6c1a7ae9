#pragma once

#include "agentlib/people.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Cars and bicycles, which drive from one random street to the next. A vehicle that reaches a dead
/// end is removed, and a replacement enters where a road begins.
class Roamers {
 public:
  Roamers(Streets& streets, const city::RoadSearch& search, const agentlib::People& people,
          Seed seed);

  /// Spreads `count` vehicles over the roads. Returns how many of them found room.
  std::uint32_t scatter(Traveller kind, std::uint32_t count);
  bool has_roads_for(Traveller kind) const { return !roads_[index_of(kind)].ways.empty(); }
  /// Adds replacements for some of the vehicles that have left.
  void bring_in(Tick now);
  void note_departure(Traveller kind) { ++owed_[index_of(kind)]; }

  /// Appends the route to a new destination.
  void extend_route(VehicleId id, Tick now);
  /// Measures the delay on each carriageway, for the routes that are chosen from now on.
  void survey_queues(Tick now);
  void avoid_jams(VehicleId id, Tick now);

  /// Reads the overlay's closures, and reroutes the vehicles that are heading into one.
  void mind_closures(const city::Overlay& overlay, Tick now);
  bool is_closed(CarriagewayId way) const { return closed_.contains(way); }

  static auto fields(auto& self) {
    return std::tie(self.owed_, self.closed_, self.delays_, self.prospects_);
  }

 private:
  /// The carriageways that one kind of vehicle may use.
  struct Roads {
    std::vector<CarriagewayId> ways;
    /// The cumulative length of `ways`.
    std::vector<float> metres;
    /// The carriageways that nothing leads into, and that are long or lead somewhere.
    std::vector<CarriagewayId> entries;

    CarriagewayId draw(Random& random) const;
  };

  bool try_to_add(Traveller kind, CarriagewayId way, bool is_entering, Random& random, Tick now);
  /// Routes from the end of `from` to a random destination. Empty if there is nowhere to go.
  std::vector<CarriagewayId> way_on(const Vehicle& vehicle, CarriagewayId from, Tick now);
  float delay_on(std::span<const CarriagewayId> ways) const;
  void append(VehicleId id, std::span<const CarriagewayId> onward);

  Streets& streets_;
  const city::RoadSearch& search_;
  const agentlib::People& people_;
  Seed seed_;
  std::array<Roads, 2> roads_;
  city::RoadTree tree_;

  std::array<std::uint32_t, 2> owed_{};
  std::set<CarriagewayId> closed_;
  /// The recent delay on each carriageway, in seconds.
  Table<CarriagewayId, float> delays_;
  /// Each carriageway's delay, plus the delay beyond it that a driver can no longer avoid.
  Table<CarriagewayId, float> prospects_;
};

/// Whether nobody stands where a vehicle is about to appear.
bool is_clear_of_people(const Track& lane, float along, Traveller kind,
                        const agentlib::People& people);

}  // namespace throng::traffic
