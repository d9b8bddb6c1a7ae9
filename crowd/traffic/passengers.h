#pragma once

#include "agentlib/population.h"
#include "crowd/traffic/lines.h"
#include "crowd/traffic/news.h"

namespace throng::traffic {

/// A bus as its passengers know it.
struct Carriage {
  ObjectId object;
  Footprint footprint;
  Level level = ground_level;
};

/// Those who wait at stops, get on, ride and get off. A bus has them as an object has its users.
class Passengers {
 public:
  Passengers(const Lines& lines, const city::Atlas& atlas, agentlib::Population& population,
             agentlib::Usables& usables, News& news)
      : lines_(lines), atlas_(atlas), population_(population), usables_(usables), news_(news) {}

  // For the crowds.

  /// They take the first bus that goes there and has room for all of them.
  void wait(PartyId party, StopId at, StopId bound_for);
  /// Somebody who is aboard gets off at the next stop.
  void give_up(PersonId person);
  /// Whether any of that party waits or rides.
  bool has(PartyId party) const;
  /// Whether a bus has taken any of that party, or has called them to its door.
  bool is_riding(PartyId party) const;
  bool is_aboard(PersonId person) const { return aboard_.contains(person); }
  std::size_t count_aboard() const { return aboard_.size(); }
  std::size_t count_waiting() const;

  // For the buses.

  std::size_t count_in(ObjectId bus) const;
  /// Whether anybody in that bus wants to get off there, or anybody waits there.
  bool is_requested(ObjectId bus, StopId stop) const;
  /// Has those get up who are bound for that stop, or all.
  void call_out(ObjectId bus, StopId stop, bool is_the_end);
  /// Has those come to the door who can use a bus that goes on to those stops.
  void call_in(ObjectId bus, StopId stop, std::span<const BusLine::Call> onward,
               std::size_t capacity);
  /// Whether anybody is still on their way through a door.
  bool is_exchanging(ObjectId bus) const;
  /// Moves everybody in it. `stop` is the last that it has come to.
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
    /// Neither is set for somebody who has given up their journey.
    PartyId party;
    StopId bound_for;
    std::uint32_t seat = 0;
    Stage stage = Stage::called;
    Tick since = 0;
    /// In the saloon's axes: where they are, and the turns ahead of them with the next one last.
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
  /// Returns their stride, in the saloon's axes.
  static Vec2 walk(std::span<const Rider> before, Rider& rider);
  void move(const Carriage& bus, std::span<const Rider> before, Rider& rider);
  void set_down(const Carriage& bus, const Stop& stop, const Rider& rider);

  const Lines& lines_;
  const city::Atlas& atlas_;
  agentlib::Population& population_;
  agentlib::Usables& usables_;
  News& news_;

  /// In the order in which they came.
  std::map<StopId, std::vector<Waiting>> waiting_;
  /// Of those who walk, the earlier has the right of way.
  std::map<ObjectId, Riders> riders_;
  /// This follows from the riders.
  std::set<PersonId> aboard_;
};

}  // namespace throng::traffic
