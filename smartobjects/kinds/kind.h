// The contents of an object file. docs/object-files.md explains each key. Lengths are in metres, in
// the object's local axes: x out of its front, y to its left, and z up.
#pragma once

#include <map>

#include "agentlib/core/physique.h"
#include "agentlib/core/task.h"
#include "agentlib/interaction/inhabitant_request.h"
#include "city/model/placed_building.h"
#include "smartobjects/kinds/wiring_rule.h"

namespace throng::smartobjects {

struct Part {
  /// The order matches proto::Fixtures::Part::Shape.
  enum class Shape : std::uint8_t { none, box, cylinder, sphere, cone, mesh };

  std::string name;
  /// An index into Kind::parts. A parent always precedes its children.
  std::optional<std::uint32_t> parent;
  Shape shape = Shape::none;
  /// `at` is the pivot, in the parent's axes. `centre` is the shape's centre, in the part's axes.
  VectorFormula at;
  VectorFormula centre;
  VectorFormula size;
  Vector3 turn;
  /// If unset, a mesh or a texture keeps its own colours, and a plain shape is grey.
  std::optional<Vector3> colour;
  float opacity = 1;
  bool glows = false;
  /// Paths of files in the run. `texture` may instead name a built-in pattern.
  std::string mesh;
  std::string texture;
  Condition when;
  bool is_on_each_floor = false;
  /// If not nil, the part draws messages that have this value, and is not drawn on the object.
  Value message;
};

struct Action {
  std::string name;
  VectorFormula slide;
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
  VectorFormula stand;
  /// Degrees from the object's front. If unset, the user faces the hand's target.
  std::optional<float> face;
  VectorFormula hand;
  agentlib::Grip grip = agentlib::Grip::flat;
  Tick hold = 0;
  /// If true, the user neither stops nor turns.
  bool is_in_passing = false;
};

/// The physiques that are allowed. An empty list allows all.
using Physiques = std::vector<agentlib::Physique>;

struct Behaviour {
  std::string name;
  Condition when;
  Physiques allowed_physiques;
  /// If true, the behaviour starts for anyone whose way the object blocks.
  bool is_on_the_way = false;
};

struct Usage {
  Physiques allowed_physiques;
  /// Opening and closing time, in ticks since midnight.
  std::optional<std::pair<Tick, Tick>> hours;
  /// The typical duration of one use, for estimating the wait in a queue.
  float seconds = 10;
  VectorFormula approach{{Formula{1, {}}}};

  bool is_open(Tick time_of_day) const {
    if (!hours) return true;
    const auto [from, until] = *hours;
    return from < until ? from <= time_of_day && time_of_day < until
                        : from <= time_of_day || time_of_day < until;
  }
};

struct Slots {
  Formula count;
  /// The slots are spread evenly over a rectangle of size `area` around `at`.
  VectorFormula at;
  VectorFormula area;
  float face = 0;
  bool are_reserved = false;
  /// The head of the queue, and the direction in which the queue grows, in degrees.
  VectorFormula queue;
  float queue_towards = 0;
};

/// A rectangle on the ground. For a sensor, the x of `size` is the radius.
struct Extent {
  VectorFormula at;
  VectorFormula size;
};

/// The `[building]` table. docs/life.md explains each key.
struct Building {
  /// An object that is placed together with the building.
  struct Fitting {
    std::string kind;
    /// Appended to the building's name. If empty, the fitting's kind is appended.
    std::string name;
    Vec2 at;
    float heading = 0;
    std::vector<std::pair<std::string, script::Value>> settings;
    /// Where the fitting is defined, as `file:line`.
    std::string source;
  };

  struct Goods {
    enum class Trade : std::uint8_t { keeps, sells, buys };

    /// In folded form.
    std::string name;
    Trade trade = Trade::keeps;
    /// Indices of the fields that hold the stock and, for traded goods, the unit price.
    std::uint32_t stock = 0;
    std::uint32_t price = 0;
    /// The building accepts goods only until its stock reaches this number.
    std::int64_t capacity = 0;
  };

  city::FloorPlan floor_plan;
  std::vector<Fitting> fittings;
  std::vector<agentlib::InhabitantSpec> inhabitants;
  /// The `file:line` of each entry of `inhabitants`.
  std::vector<std::string> inhabitant_sources;
  /// The first entry is the building's money.
  std::vector<Goods> goods;
};

struct Kind {
  std::string name;
  /// A hash of all the kind's files.
  std::uint64_t hash = 0;
  std::string description;
  std::vector<std::string> synonyms;
  /// The script's path and source. Both are empty if the kind has no script.
  std::string script_file;
  std::string script_text;
  Fields fields;
  /// If true, the object's plans are mirrored for a user who comes from behind.
  bool is_two_sided = false;
  bool joins_floors = false;

  std::vector<Part> parts;
  std::vector<Action> actions;
  std::vector<Command> commands;
  std::vector<Gesture> gestures;
  std::vector<Behaviour> behaviours;

  /// The quality of each offer, from 0 to 1, keyed by the offer's folded name.
  std::map<std::string, float> offers;
  Usage usage;
  std::optional<Slots> slots;
  std::optional<Extent> sensor;
  std::vector<Extent> footprint;
  std::optional<Extent> barrier;
  Condition barrier_is_open;
  /// If set, the shut barrier admits one person every so many seconds.
  std::optional<Formula> headway;

  std::vector<Port> ports;
  std::vector<WiringRule> rules;

  std::optional<Building> building;

  Values initial_values() const {
    Values values;
    std::ranges::transform(fields, std::back_inserter(values), &Field::initial);
    return values;
  }
};

}  // namespace throng::smartobjects
