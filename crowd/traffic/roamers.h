#pragma once

#include "agentlib/people.h"
#include "crowd/traffic/streets.h"

namespace throng::traffic {

/// Cars and bicycles, which drive from one random street to the next. One that comes to a dead end
/// leaves the road, and another comes in where a road begins.
class Roamers {
 public:
  Roamers(Streets& streets, const city::RoadSearch& search, const agentlib::People& people,
          Seed seed);

  /// Spreads that many over the roads. Returns how many of them found room.
  std::uint32_t scatter(Traveller kind, std::uint32_t count);
  bool has_roads_for(Traveller kind) const { return !roads_[index_of(kind)].ways.empty(); }
  /// Brings in some of those that are owed.
  void bring_in(Tick now);
  void note_departure(Traveller kind) { ++owed_[index_of(kind)]; }

  /// Adds the way to its next destination.
  void extend_route(VehicleId id, Tick now);
  /// Notes where vehicles stand, for the routes that are chosen from now on.
  void survey_queues(Tick now);
  /// Has it choose afresh if there is a jam ahead.
  void avoid_jams(VehicleId id, Tick now);

  /// Takes the closures of the overlay, and sends round them whoever is bound for one.
  void mind_closures(const city::Overlay& overlay, Tick now);
  bool is_closed(CarriagewayId way) const { return closed_.contains(way); }

  static auto fields(auto& self) {
    return std::tie(self.owed_, self.closed_, self.delays_, self.prospects_);
  }

 private:
  /// Where one kind drives.
  struct Roads {
    std::vector<CarriagewayId> ways;
    /// The length of the ways up to each.
    std::vector<float> metres;
    /// Those that nothing leads to, and that lead on.
    std::vector<CarriagewayId> entries;

    CarriagewayId draw(Random& random) const;
  };

  bool try_to_add(Traveller kind, CarriagewayId way, bool is_entering, Random& random, Tick now);
  /// From the end of a carriageway on. Empty if there is nowhere to go.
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
  /// The seconds that are lost in each of late.
  Table<CarriagewayId, float> delays_;
  /// The same, with what a driver who is there can no longer avoid beyond it.
  Table<CarriagewayId, float> prospects_;
};

/// Whether nobody stands where a vehicle is to appear.
bool is_clear_of_people(const Track& lane, float along, Traveller kind,
                        const agentlib::People& people);

}  // namespace throng::traffic
