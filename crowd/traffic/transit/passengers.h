#pragma once

#include "agentlib/command_buffer.h"
#include "agentlib/interaction/object_queries.h"
#include "base/log_event.h"
#include "crowd/traffic/transit/bus_lines.h"

namespace throng::traffic {

/// Traffic's events, collected until Crowds takes them.
struct TrafficOutbox {
  /// The first bus has arrived at a stop of that name, or the last one has left.
  struct StopCall {
    std::string stop;
    Vec2 point;
    bool has_begun = false;
  };

  std::vector<LogEvent> events;
  std::vector<StopCall> stop_calls;
  /// The parties of which a member has boarded.
  std::vector<PartyId> boarded;
  /// The parties whose last rider has alighted.
  std::vector<PartyId> alighted;
};

/// What traffic knows of the rest of the world.
struct TrafficContext {
  const city::Atlas& atlas;
  const agentlib::PopulationView& population;
  agentlib::CommandBuffer& commands;
  agentlib::Mailboxes& mailboxes;
  /// Only to release spots, which cannot be buffered, because it moves other people in a queue.
  agentlib::WalkCommands& walking;
  const agentlib::ObjectDirectory& objects;
  agentlib::TrafficObjects& traffic_objects;
  TrafficOutbox outbox;
};

struct BusPose {
  ObjectId object;
  Footprint footprint;
  Level level = ground_level;
  bool drives_on_left = false;

  /// Turns the y axis from the left towards the kerb, or back.
  Vec2 mirrored(Vec2 point) const { return {point.x, drives_on_left ? point.y : -point.y}; }
  Vec2 to_bus_axes(Vec2 point) const { return mirrored(footprint.hull.to_local(point)); }
  Vec2 to_city_axes(Vec2 point) const { return footprint.hull.from_local(mirrored(point)); }
};

/// People who wait at stops, board, ride and alight. They are lent to a bus as to any object.
class Passengers {
 public:
  Passengers(const BusLines& lines, TrafficContext& context) : lines_(lines), context_(context) {}

  // Called by the crowd model.

  /// The party takes the first bus that goes to its destination and has room for all members.
  void wait(PartyId party, StopId at, StopId destination);
  /// Cancels the person's ride. A person who is aboard alights at the next stop.
  void cancel_ride(PersonId person);
  /// Whether any member of the party is waiting or riding.
  bool has(PartyId party) const;
  /// Whether any member of the party is aboard, or has been called to a bus's door.
  bool is_riding(PartyId party) const;
  bool is_aboard(PersonId person) const { return aboard_.contains(person); }
  std::size_t count_aboard() const { return aboard_.size(); }
  std::size_t count_waiting() const;

  // Called by Buses.

  std::size_t count_in(ObjectId bus) const;
  /// How many people would get on at the first of a bus's remaining `calls`, if it had room.
  std::size_t count_waiting_for(ObjectId bus, std::span<const BusLine::Call> calls) const;
  /// Whether anybody who has a seat on the bus wants to end their ride at the stop.
  bool wants_to_alight(ObjectId bus, StopId stop) const;
  bool is_anybody_at(StopId stop) const { return waiting_.contains(stop); }
  /// Sends the riders for this stop to the exit door. At a terminus, it sends all riders.
  void start_alighting(ObjectId bus, StopId stop, bool is_terminus);
  /// Sends all riders out, to wait at the kerb while the bus is away. They keep their seats.
  void start_break(ObjectId bus);
  /// Calls the riders who wait at the kerb back to the entrance door.
  void end_break(ObjectId bus, StopId stop);
  /// Calls the parties who wait for one of the later `calls` to the entrance door.
  void start_boarding(ObjectId bus, std::span<const BusLine::Call> calls, std::size_t capacity);
  bool is_boarding_or_alighting(ObjectId bus) const;
  /// Moves everybody on the bus. `stop` is the stop that the bus is at or is heading for.
  void carry(const BusPose& bus, StopId stop);
  /// Puts the riders of a bus that has been withdrawn at the nearest stop.
  void set_down(ObjectId bus);
  /// `buses` are those on duty.
  void validate(const std::set<ObjectId>& buses) const;

  /// Call after reading the fields.
  void index_riders();
  THRONG_FIELDS(waiting_, riders_);

 private:
  struct WaitingParty {
    PartyId party;
    std::vector<PersonId> people;
    StopId destination;

    THRONG_FIELDS(party, people, destination);
  };

  struct Rider {
    enum class State : std::uint8_t {
      called,
      boarding,
      seated,
      walking_to_door,
      alighting,
      at_kerb
    };

    PersonId person;
    /// `party` and `destination` are invalid for a rider who has given up the trip.
    PartyId party;
    StopId destination;
    std::uint32_t seat = 0;
    State state = State::called;
    Tick since = 0;
    /// In the bus's axes: the rider's position, and the remaining waypoints with the next one last.
    Vec2 at;
    Line path;
    /// The rider gets off only while the bus takes a break, and then gets on again.
    bool is_on_break = false;

    bool is_aboard() const { return state != State::called && state != State::at_kerb; }
    THRONG_FIELDS(person, party, destination, seat, state, since, at, path, is_on_break);
  };
  using Riders = std::vector<Rider>;

  static bool is_served_by(std::span<const BusLine::Call> calls, const WaitingParty& waiting);
  void send_to_exit(Riders& riders, auto&& is_leaving);
  void drop_departed(Riders& riders);
  void board_next(const BusPose& bus, const Stop& stop, Riders& riders);
  void find_alighting_spot(const BusPose& bus, const Stop& stop, const Riders& riders,
                           Rider& rider) const;
  /// Returns the rider's velocity in the bus's axes.
  static Vec2 walk(std::span<const Rider> before, Rider& rider);
  void move(const BusPose& bus, std::span<const Rider> before, Rider& rider);

  const BusLines& lines_;
  TrafficContext& context_;
  const city::Atlas& atlas_ = context_.atlas;
  const agentlib::PopulationView& population_ = context_.population;
  agentlib::CommandBuffer& commands_ = context_.commands;

  /// Each stop's parties are in order of arrival.
  std::map<StopId, std::vector<WaitingParty>> waiting_;
  /// Among riders who are walking, the earlier in the list has the right of way.
  std::map<ObjectId, Riders> riders_;
  /// Derived from `riders_`, and not saved.
  std::set<PersonId> aboard_;
};

}  // namespace throng::traffic
