// The state of one object, as plain data.
#pragma once

#include "agentlib/script/allowance.h"
#include "base/position.h"
#include "smartobjects/kinds/kind.h"

namespace throng::smartobjects {

using KindId = Id<struct KindTag>;

/// Interpolates one channel between two values.
struct Animation {
  Vector3 from;
  Vector3 to;
  Tick start = 0;
  Tick ticks = 0;
  Ease ease = Ease::both;

  Tick end() const { return start + ticks; }
  Vector3 at(Tick tick) const;

  THRONG_FIELDS(from, to, start, ticks, ease);
};

/// An animated property of an object, a part or a command.
struct Channel {
  /// `command` and `scale` use only the x of their value.
  enum class Kind : std::uint8_t { command, translation, rotation, scale, colour, scroll };
  static constexpr std::uint32_t whole_object = UINT32_MAX;
  static constexpr Level every_floor = INT16_MIN;

  Kind kind = Kind::command;
  /// The index of a command or a part.
  std::uint32_t index = whole_object;
  Level floor = every_floor;

  friend auto operator<=>(Channel, Channel) = default;
  THRONG_FIELDS(kind, index, floor);
};

struct Floor {
  Level level = ground_level;
  /// Metres above the object's lowest floor.
  float height = 0;

  THRONG_FIELDS(level, height);
};

struct Wire {
  std::uint32_t port = 0;
  ObjectId receiver;
  std::uint32_t receiver_port = 0;

  bool operator==(const Wire&) const = default;
  THRONG_FIELDS(port, receiver, receiver_port);
};

/// The rule and action that last played a sound, and when.
struct Sound {
  std::uint32_t rule = 0;
  std::uint32_t action = 0;
  Tick at = never;

  THRONG_FIELDS(rule, action, at);
};

/// What a barrier with a headway remembers between two admissions.
struct Admission {
  /// The tick from which the headway counts. It has a fraction, as the headway has.
  std::optional<double> at;
  bool is_from_behind = false;
  /// Since when that side has been served although people wait at the other.
  Tick contested_since = 0;
  /// Those who stand right before the barrier, in order of arrival.
  std::vector<PersonId> front;
  /// As in agentlib::Zone.
  std::array<Tick, 2> wanted_until{};

  THRONG_FIELDS(at, is_from_behind, contested_since, front, wanted_until);
};

struct Object {
  KindId kind;
  std::string name;
  /// Where the object stands, or will stand once its animation has ended.
  Position position;
  float z = 0;
  float heading = 0;
  /// Where the object was placed.
  Vector3 home;
  float home_heading = 0;
  /// Set if the object is the door of a building that has no modelled interior.
  EntranceId entrance;
  /// A 3D scene or traffic draws the object, so it needs no model of its own.
  bool is_drawn_elsewhere = false;
  /// The object is a vehicle, which traffic moves.
  bool is_vehicle = false;
  /// A removed object is kept for a while, for the messages and people that are on their way.
  bool is_removed = false;
  Tick removed_at = 0;
  /// What the object counts towards its kind's limit on copies. Zero unless a rule has copied it.
  std::uint32_t copy_size = 0;
  /// Why the object is out of order; empty if it works. The script's path is given without its
  /// folder, since moving a scenario must not change a run's hash.
  std::string fault;
  Values values;
  /// Lowest first. An object that does not join floors has only its own.
  std::vector<Floor> floors;
  std::map<Channel, Animation> animations;
  std::vector<Wire> wires;
  std::uint32_t uses = 0;
  /// When the barrier was shut or last admitted somebody; `never` while it is open.
  Tick shut_since = never;
  Admission admission;
  /// A hash of the footprint that CITY has been told of, or zero.
  std::uint64_t footprint_hash = 0;
  std::string speech;
  Tick speaks_until = 0;
  Sound sound;
  script::Allowances allowances;
  script::TokenBucket incoming_messages;
  /// The most bytes that scripts have put into the values.
  std::uint32_t largest_values = 0;

  bool is_working() const { return !is_removed && fault.empty(); }

  THRONG_FIELDS(kind, name, position, z, heading, home, home_heading, entrance, is_drawn_elsewhere,
                is_vehicle, is_removed, fault, values, floors, animations, wires, uses, shut_since,
                speech, speaks_until, sound, removed_at, copy_size, allowances, incoming_messages,
                largest_values, admission, footprint_hash);
};

}  // namespace throng::smartobjects
