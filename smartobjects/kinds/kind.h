// What an object's file says. docs/objects.md explains each key. Lengths are in the object's own
// axes: x out of its front, y to the left of that, and z up.
#pragma once

#include <map>

#include "agentlib/physique.h"
#include "agentlib/task.h"
#include "smartobjects/kinds/building.h"
#include "smartobjects/kinds/rule.h"

namespace throng::smartobjects {

struct Part {
  /// As in proto::Fixtures::Part.
  enum class Shape : std::uint8_t { none, box, cylinder, sphere, cone, mesh };

  std::string name;
  /// Always comes earlier.
  std::optional<std::uint32_t> parent;
  Shape shape = Shape::none;
  /// Its pivot in its parent's axes, and the middle of its shape in its own.
  Measures at;
  Measures centre;
  Measures size;
  Vector3 turn;
  /// Unset for a mesh's own.
  std::optional<Vector3> colour;
  float opacity = 1;
  bool glows = false;
  /// Paths among the run's files. A texture may instead be a pattern's name.
  std::string mesh;
  std::string texture;
  Condition when;
  bool is_on_each_floor = false;
  /// Unless nil, it is a part of how that message looks, and not of the object.
  Value message;
};

struct Action {
  std::string name;
  Measures slide;
  Vector3 turn;
  float seconds = 0;
};

struct Command {
  struct Move {
    std::uint32_t part = 0;
    std::uint32_t action = 0;
  };

  std::string name;
  std::vector<Move> moves;
};

struct Gesture {
  std::string name;
  Measures stand;
  /// Degrees from the object's front. Unset for towards the hand.
  std::optional<float> face;
  Measures hand;
  agentlib::Grip grip = agentlib::Grip::flat;
  Tick hold = 0;
};

/// Empty for anybody.
using Physiques = std::vector<agentlib::Physique>;

struct Behaviour {
  std::string name;
  Condition when;
  Physiques is_for;
  /// It is lent to whoever the object holds up.
  bool is_on_the_way = false;
};

struct Usage {
  Physiques is_for;
  /// Ticks since midnight, from and until.
  std::optional<std::pair<Tick, Tick>> hours;
  /// How long a turn usually takes.
  float seconds = 10;
  Measures approach{{Measure{1, {}}}};

  bool is_open(Tick time_of_day) const {
    if (!hours) return true;
    const auto [from, until] = *hours;
    return from < until ? from <= time_of_day && time_of_day < until
                        : from <= time_of_day || time_of_day < until;
  }
};

struct Slots {
  Measure count;
  /// They are spread evenly over a rectangle of this size around `at`.
  Measures at;
  Measures area;
  float face = 0;
  bool are_reserved = false;
  /// Where the queue begins, and the way that it grows.
  Measures queue;
  float queue_towards = 0;
};

/// A rectangle on the ground. A sensor's radius is its size along x.
struct Extent {
  Measures at;
  Measures size;
};

struct Kind {
  std::string name;
  /// Of all its files.
  std::uint64_t hash = 0;
  std::string description;
  /// Other words that it answers to.
  std::vector<std::string> also;
  /// The file and text of its script; empty if it has none.
  std::string script_file;
  std::string script_text;
  Fields fields;
  /// Somebody who comes from behind uses its mirror image.
  bool is_two_sided = false;
  bool joins_floors = false;

  std::vector<Part> parts;
  std::vector<Action> actions;
  std::vector<Command> commands;
  std::vector<Gesture> gestures;
  std::vector<Behaviour> behaviours;

  /// By folded name, how good it is for that: from 0 to 1.
  std::map<std::string, float> offers;
  Usage usage;
  std::optional<Slots> slots;
  std::optional<Extent> sensor;
  std::optional<Extent> footprint;
  std::optional<Extent> barrier;
  Condition barrier_is_open;

  std::vector<Port> ports;
  std::vector<Rule> rules;

  std::optional<Building> building;

  Values initial_values() const {
    Values values;
    std::ranges::transform(fields, std::back_inserter(values), &Field::initial);
    return values;
  }
};

}  // namespace throng::smartobjects
