// The contents of the files that define a mind's parts. docs/mind-files.md explains each key.
#pragma once

#include <memory>
#include <set>

#include "agentlib/core/schedule.h"
#include "agentlib/core/voting.h"
#include "agentlib/interaction/object_queries.h"
#include "agentlib/script/sandbox.h"

namespace throng::mind {

using script::Value;

/// An index into one of a blueprint's lists.
using Index = std::uint32_t;
inline constexpr Index no_index = UINT32_MAX;

/// A part's reference, by name, to another part or to an attribute.
struct Reference {
  std::string name;
  /// The file and line.
  std::string source;
  /// The index is set only in a blueprint's own copy of the part.
  Index index = no_index;

  explicit operator bool() const { return !name.empty(); }
};

struct Part {
  std::string name;
  std::string file;
  std::string script_file;
  std::string description;
  /// Unset if the part has no script.
  script::ScriptId script;
  std::uint64_t script_hash = 0;
  std::set<std::string, std::less<>> functions;
  /// The script's string literals, which include the attributes, signals and behaviours it needs.
  std::set<std::string> string_literals;
  std::map<std::string, Value> variables;
};

/// One person's instance of an attribute. It is pressing when it strays too far from its optimum.
struct Attribute {
  float value = 0;
  float optimum = 0;
  float tolerance = 0;
  float weight = 1;

  bool is_pressing() const { return std::abs(value - optimum) > tolerance; }

  THRONG_FIELDS(value, optimum, tolerance, weight);
};

struct AttributeKind {
  /// The name includes the domain, as in `body/hunger`.
  std::string name;
  std::string description;
  Attribute defaults;
  /// Each person's initial value is drawn up to this much higher or lower.
  float spread = 0;
  float least = 0;
  float most = 1;
  /// The mood that rules see a person feel while this attribute is pressing.
  std::string mood;

  float clamp_to_range(float value) const { return std::clamp(value, least, most); }
  /// The attribute's weight, times how much nearer to the optimum the change would bring it.
  float motivation(const Attribute& attribute, float change) const {
    const float after = clamp_to_range(attribute.value + change);
    return attribute.weight *
           (std::abs(attribute.value - attribute.optimum) - std::abs(after - attribute.optimum));
  }
};

struct Domain : Part {
  std::vector<AttributeKind> attributes;
};

/// A source of signals, which take the generator's name.
struct Generator : Part {
  enum class Sense : std::uint8_t { time, people, objects, events, messages };

  Sense sense = Sense::time;
  float range = 0;
  /// The folded name of the event or message, or of the objects' kind or offer.
  std::string what;
  /// When sensing people, their attribute that scales the strength. It has a library-wide index.
  Reference attribute;
  /// Only this many of the strongest signals are kept.
  std::uint32_t most = 1;
};

struct Process : Part {
  enum class Condition : std::uint8_t { walking, hurrying, standing, sitting, indoors, outdoors };

  /// What a signal does to an attribute.
  struct Effect {
    Reference signal;
    Reference attribute;
    /// The change per unit of strength: per second, or per message if the signal is a message.
    float rate = 0;
    /// If set, the attribute is instead raised at once to at least this times the strength.
    std::optional<float> floor;
    /// If any are listed, one of them must hold.
    std::vector<Condition> conditions;
    /// An attribute whose value is a factor on the strength.
    Reference factor;
  };

  /// Starts a behaviour while any attribute in `expects` is pressing.
  struct Trigger {
    Reference behaviour;
    std::vector<std::pair<Reference, float>> expects;
    /// The signal whose source the behaviour reacts to.
    Reference signal;
  };

  std::vector<Effect> effects;
  std::vector<Trigger> triggers;
  /// The signals for which the script has a handler function.
  std::vector<Reference> handled;
};

/// Resources, each with a share from 0 to 1.
using Shares = std::vector<std::pair<Reference, float>>;

/// The indices of the two resources that every blueprint has.
inline constexpr Index legs = 0;
inline constexpr Index attention = 1;

struct State {
  /// Empty for the root state, which is the script itself and contains all other states.
  std::string name;
  Index parent = no_index;
  std::set<std::string, std::less<>> functions;

  std::string path_of(std::string_view function) const {
    return name.empty() ? std::string(function) : name + "." + std::string(function);
  }
};

struct Behaviour : Part {
  agentlib::Preferences prefers;
  Shares needs;
  /// With a smaller share of its needs than this, the behaviour takes nothing and does not act.
  float makes_do = 0.1F;
  std::string thought;
  /// Empty if the behaviour only votes.
  std::vector<State> states;
  /// True for the built-in behaviour that follows a schedule.
  bool follows_schedule = false;

  bool has_plan() const { return follows_schedule || !states.empty(); }
};

struct Demon : Part {
  enum class Kind : std::uint8_t { proactive, reactive, stress };

  /// A behaviour that is chosen when the demon's level is at least `from`.
  struct Choice {
    Reference behaviour;
    float from = 0;
  };

  Kind kind = Kind::proactive;
  /// The loudness at level 1.
  float loudness = 1;
  /// The attribute or signal that the demon watches, unless its script has a `watch` function.
  Reference attribute;
  Reference signal;
  /// The level is 0 at `threshold` and 1 at `maximum`. Either of the two may be the higher.
  float threshold = 0;
  float maximum = 1;
  /// The demon holds its level until the stress has fallen by this fraction.
  float recovery = 0;
  /// The shares of resources that the demon takes away at level 1.
  Shares limits;
  std::vector<Choice> choices;
  /// If true, the demon bids for a behaviour that a process starts, with its motivation as level.
  bool is_urge = false;

  float level_at(float value) const {
    return std::clamp((value - threshold) / (maximum - threshold), 0.0F, 1.0F);
  }
};

/// A blueprint as written in its file, before its references are resolved.
struct BlueprintSpec : Part {
  /// Unset members keep the values from the attribute's domain.
  struct Override {
    Reference attribute;
    std::optional<float> value, optimum, tolerance, weight, spread;
  };

  Reference like;
  /// The earlier blueprint of the same name that this one replaces. `like` may refer to it.
  std::shared_ptr<const BlueprintSpec> replaced;
  std::vector<Reference> domains, generators, processes, behaviours, demons;
  std::vector<Override> overrides;
  std::optional<Tick> think_every;
  std::optional<float> priority;
  agentlib::Inventory goods;
  agentlib::Schedule schedule;
};

/// Parses a table with any of `speed`, `turn` and `look`, from a behaviour's file or its script.
/// Throws InputError.
agentlib::Preferences preferences_in(const Value& table);

/// The parts that a run's files define.
struct Parts {
  std::vector<Domain> domains;
  std::vector<Generator> generators;
  std::vector<Process> processes;
  std::vector<Behaviour> behaviours;
  std::vector<Demon> demons;
  std::vector<BlueprintSpec> blueprint_specs;
  /// The attributes of all domains.
  std::vector<AttributeKind> attributes;
};

}  // namespace throng::mind
