#pragma once

#include "agentlib/population.h"
#include "crowd/traffic/lines.h"
#include "crowd/traffic/news.h"

namespace throng::traffic {

struct Carriage {
  ObjectId object;
  Footprint footprint;
  Level level = ground_level;
};

/// People who wait at stops, board, ride and alight. They are lent to a bus as to any object.
class Passengers {
 public:
  Passengers(const Lines& lines, const city::Atlas& atlas, agentlib::Population& population,
             agentlib::Usables& usables, News& news)
      : lines_(lines), atlas_(atlas), population_(population), usables_(usables), news_(news) {}

  // Called by the crowd model.

  /// The party takes the first bus that goes to its destination and has room for all members.
  void wait(PartyId party, StopId at, StopId bound_for);
  /// Cancels the person's ride. A person who is aboard alights at the next stop.
  void give_up(PersonId person);
  /// Whether any member of the party is waiting or riding.
  bool has(PartyId party) const;
  /// Whether any member of the party is aboard, or has been called to a bus's door.
  bool is_riding(PartyId party) const;
  bool is_aboard(PersonId person) const { return aboard_.contains(person); }
  std::size_t count_aboard() const { return aboard_.size(); }
  std::size_t count_waiting() const;

  // Called by Buses.

  std::size_t count_in(ObjectId bus) const;
  /// Whether anybody on the bus wants to alight at the stop, or anybody is waiting there.
  bool is_requested(ObjectId bus, StopId stop) const;
  /// Sends the riders for this stop to the exit door. At a terminus, it sends all riders.
  void call_out(ObjectId bus, StopId stop, bool is_the_end);
  /// Calls the waiting parties whose destination is among `onward` to the entrance door.
  void call_in(ObjectId bus, StopId stop, std::span<const BusLine::Call> onward,
               std::size_t capacity);
  bool is_exchanging(ObjectId bus) const;
  /// Moves everybody on the bus. `stop` is the stop that the bus is at or is heading for.
  void carry(const Carriage& bus, StopId stop);

  void save(ArchiveWriter& archive) const { archive.write(std::tie(waiting_, riders_)); }
  void restore(ArchiveReader& archive);

 private:
  struct Waiting {
    PartyId party;
    std::vector<PersonId> people;
    StopId bound_for;

    static auto fields(auto& self) { return std::tie(self.party, self.people, self.bound_for); }
  };

  struct Rider {
    enum class Stage : std::uint8_t {
      called,
      getting_on,
      seated,
      making_for_the_door,
      getting_off
    };

    PersonId person;
    /// `party` and `destination` are invalid for a rider who has given up the trip.
    PartyId party;
    StopId bound_for;
    std::uint32_t seat = 0;
    Stage stage = Stage::called;
    Tick since = 0;
    /// In the bus's axes: the rider's position, and the remaining waypoints with the next one last.
    Vec2 at;
    Line way;

    static auto fields(auto& self) {
      return std::tie(self.person, self.party, self.bound_for, self.seat, self.stage, self.since,
                      self.at, self.way);
    }
  };
  using Riders = std::vector<Rider>;

  Vec2 in_saloon(const Carriage& bus, Vec2 point) const;
  Vec2 in_city(const Carriage& bus, Vec2 point) const;
  void let_one_in(const Carriage& bus, const Stop& stop, Riders& riders);
  void find_spot(const Carriage& bus, const Stop& stop, const Riders& riders, Rider& rider) const;
  /// Returns the rider's velocity in the bus's axes.
  static Vec2 walk(std::span<const Rider> before, Rider& rider);
  void move(const Carriage& bus, std::span<const Rider> before, Rider& rider);
  void set_down(const Carriage& bus, const Stop& stop, const Rider& rider);

  const Lines& lines_;
  const city::Atlas& atlas_;
  agentlib::Population& population_;
  agentlib::Usables& usables_;
  News& news_;

  /// Each stop's parties are in order of arrival.
  std::map<StopId, std::vector<Waiting>> waiting_;
  /// Among riders who are walking, the earlier in the list has the right of way.
  std::map<ObjectId, Riders> riders_;
  /// Derived from `riders_`, and not saved.
  std::set<PersonId> aboard_;
};

}  // namespace throng::traffic
