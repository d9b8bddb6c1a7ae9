// What the files of a mind's parts say. docs/mind-files.md explains each key.
#pragma once

#include <set>

#include "agentlib/schedule.h"
#include "agentlib/script/sandbox.h"
#include "agentlib/usables.h"
#include "agentlib/voting.h"

namespace throng::mind {

using script::Value;

/// A position in one of a blueprint's lists.
using Index = std::uint32_t;
inline constexpr Index no_index = UINT32_MAX;

/// How one part names another, or an attribute.
struct Reference {
  std::string name;
  /// The file and line.
  std::string source;
  /// Set in a blueprint's own copy of the part.
  Index index = no_index;

  explicit operator bool() const { return !name.empty(); }
};

struct Part {
  std::string name;
  std::string file;
  std::string script_file;
  std::string description;
  /// None if it has none.
  script::ScriptId script;
  std::uint64_t script_hash = 0;
  std::set<std::string, std::less<>> functions;
  /// The texts in its script, among which are the attributes, signals and behaviours that it needs.
  std::set<std::string> mentions;
  std::map<std::string, Value> variables;
};

/// One person's. A need is an attribute that strays from its optimum.
struct Attribute {
  float value = 0;
  float optimum = 0;
  float tolerance = 0;
  float weight = 1;

  bool is_pressing() const { return std::abs(value - optimum) > tolerance; }

  static auto fields(auto& self) {
    return std::tie(self.value, self.optimum, self.tolerance, self.weight);
  }
};

struct AttributeKind {
  /// With its domains: `body/hunger`.
  std::string name;
  std::string description;
  Attribute usual;
  /// Each person's value starts up to this much higher or lower.
  float spread = 0;
  float least = 0;
  float most = 1;
  /// What rules say that they feel while it is pressing.
  std::string mood;

  float held_to_range(float value) const { return std::clamp(value, least, most); }
  /// Its weight, times how much nearer its optimum that change would bring it.
  float motivation(const Attribute& attribute, float change) const {
    const float after = held_to_range(attribute.value + change);
    return attribute.weight *
           (std::abs(attribute.value - attribute.optimum) - std::abs(after - attribute.optimum));
  }
};

struct Domain : Part {
  std::vector<AttributeKind> attributes;
};

/// Its signals have its name.
struct Generator : Part {
  enum class Sense : std::uint8_t { time, people, objects, events, messages };

  Sense sense = Sense::time;
  float range = 0;
  /// The event's, the message's, or what the objects are or offer. Folded.
  std::string what;
  /// For people: theirs is a factor on the strength. Its index is the library's.
  Reference attribute;
  /// Only the strongest count.
  std::uint32_t most = 1;
};

using Expectations = std::vector<std::pair<Reference, float>>;

struct Process : Part {
  enum class Circumstance : std::uint8_t {
    walking,
    hurrying,
    standing,
    sitting,
    indoors,
    outdoors
  };

  /// What a signal does to an attribute.
  struct Effect {
    Reference signal;
    Reference attribute;
    /// For a strength of 1 and, but for a message, in a second.
    float rate = 0;
    /// Instead, it is at once no less than this times the strength.
    std::optional<float> floor;
    /// One of them must hold, if there are any.
    std::vector<Circumstance> circumstances;
    /// An attribute whose value is a factor on the strength.
    Reference factor;
  };

  /// A behaviour that it starts while an attribute of those is pressing.
  struct Impulse {
    Reference behaviour;
    Expectations expects;
    /// The signal whose source it is about.
    Reference signal;
  };

  std::vector<Effect> effects;
  std::vector<Impulse> impulses;
  /// The signals that its script has a function for.
  std::vector<Reference> handled;
};

/// Shares of resources.
using Shares = std::vector<std::pair<Reference, float>>;

/// Every blueprint has these first.
inline constexpr Index legs = 0;
inline constexpr Index attention = 1;

struct State {
  /// Empty for the script itself, which all others lie in.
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
  /// With a smaller share of its needs than this it takes nothing, and does not act.
  float makes_do = 0.1F;
  std::string thought;
  /// Empty if it only votes.
  std::vector<State> states;
  /// The stock one that keeps to a schedule.
  bool keeps_the_schedule = false;

  bool has_a_plan() const { return keeps_the_schedule || !states.empty(); }
};

struct Demon : Part {
  enum class Kind : std::uint8_t { proactive, reactive, stress };

  /// From that level on.
  struct Choice {
    Reference behaviour;
    float from = 0;
  };

  Kind kind = Kind::proactive;
  /// At its highest level.
  float loudness = 1;
  /// What it watches, unless its script says.
  Reference attribute;
  Reference signal;
  /// Its level is 0 at the one and 1 at the other, whichever is the higher.
  float threshold = 0;
  float maximum = 1;
  /// It holds its level until the stress has fallen by this share.
  float recovery = 0;
  /// What it takes away at its highest level.
  Shares limits;
  std::vector<Choice> choices;
  /// It stands for a behaviour that a process starts, and is as loud as that is motivated.
  bool is_an_urge = false;

  float level_at(float value) const {
    return std::clamp((value - threshold) / (maximum - threshold), 0.0F, 1.0F);
  }
};

/// A blueprint as its file has it.
struct Outline : Part {
  /// Unset aspects stay as their domain has them.
  struct Override {
    Reference attribute;
    std::optional<float> value, optimum, tolerance, weight, spread;
  };

  Reference like;
  /// The blueprint of the same name whose place it has taken, which it may be like.
  std::shared_ptr<const Outline> replaced;
  std::vector<Reference> domains, generators, processes, behaviours, demons;
  std::vector<Override> overrides;
  std::optional<Tick> think_every;
  std::optional<float> priority;
  agentlib::Purse goods;
  agentlib::Schedule schedule;
};

}  // namespace throng::mind
