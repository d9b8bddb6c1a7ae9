#pragma once

#include <optional>
#include <set>

#include "agentlib/bodies.h"
#include "agentlib/doorways.h"
#include "agentlib/person.h"
#include "agentlib/steering.h"
#include "base/archive.h"

namespace throng::agentlib {

/// Something that happened to a person on their way, for whoever sent them.
struct Notice {
  PersonId person;
  /// `arrived` or `lost`.
  Progress progress = Progress::arrived;
};

/// Everybody in the world: where they are, and how they get to where they are sent.
class Population {
 public:
  Population(const city::Atlas& atlas, Seed seed) : atlas_(atlas), seed_(seed) {}

  GroupId add_party() { return parties_.add({}); }
  /// Adds somebody who is expected at `spot`.
  PersonId add_person(GroupId group, float free_speed, Position spot);
  /// Gives an expected person a body on their very spot, room or no room.
  void place(PersonId id);
  /// Lets the expected members of a party appear, each as soon as there is room near their spot.
  void admit(GroupId group);
  /// Takes somebody out of the world for good.
  void dismiss(PersonId id);

  /// Sends a party along a route. Members who are indoors come out first.
  void send(GroupId group, city::Route route, Tick tick);
  /// Gives one walker a route of their own.
  void redirect(PersonId id, city::Route route, Tick tick);
  void halt(GroupId group);
  /// Call this once the atlas has other walls.
  void notice_new_walls();

  // The phases of a tick, in this order.

  /// Lets those who are due look at their routes, and takes those at an open door indoors.
  /// The notices are in order of person.
  std::vector<Notice> steer_everyone(Tick tick);
  /// Brings out those who wait to appear and have room to.
  void bring_out(Tick tick);
  void move(Tick tick);
  /// Makes those who came and went count. `move` ends with this.
  void commit() { bodies_.commit(); }

  const Table<PersonId, Person>& people() const { return people_; }
  std::uint32_t count(Presence presence) const {
    return counts_[static_cast<std::size_t>(presence)];
  }
  const Party& party(GroupId group) const { return parties_[group]; }
  const Bodies& bodies() const { return bodies_; }
  Doorways& doorways() { return doorways_; }

  /// False for somebody who stands, also if that is to wait for a door.
  bool is_walking(PersonId id) const;
  /// For somebody indoors, the position of the place they are in.
  Position position_of(PersonId id) const;
  /// Where somebody's next walk begins.
  Position departure_of(PersonId id) const;
  /// Whether somebody new could stand there, clear of the walls and of everybody else.
  bool has_room(Position spot) const;

  /// Between ticks only.
  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  void set_presence(Person& person, Presence presence);
  void review_now(PersonId id);
  /// Returns whether the door was open.
  bool try_to_enter(PersonId id);
  std::optional<Position> room_to_appear(PersonId id, Tick tick) const;
  void appear(PersonId id, Position position);
  void follow_slopes();

  const city::Atlas& atlas_;
  Seed seed_;

  Table<PersonId, Person> people_;
  Table<GroupId, Party> parties_;
  std::array<std::uint32_t, 4> counts_{};
  Bodies bodies_;
  /// Those who are expected or indoors, and want to be outdoors.
  std::set<PersonId> emerging_;
  Doorways doorways_;
};

}  // namespace throng::agentlib
