// The state of one mind, as plain data. Its lists are in the order of its blueprint's.
#pragma once

#include "agentlib/letters.h"
#include "agentlib/mind/errand.h"
#include "agentlib/mind/library/blueprint.h"
#include "agentlib/script/coroutine.h"
#include "base/boxed.h"

namespace throng::mind {

using ScheduleId = Id<struct ScheduleTag>;

/// What a generator makes of an emitter.
struct Signal {
  /// For `tick`, the seconds that have passed.
  float strength = 0;
  /// Its source, if that is one of these.
  PersonId person;
  ObjectId object;
  /// Unset for what is nowhere, or everywhere.
  std::optional<Vec2> at;
  /// An event's.
  float radius = infinity;
  /// A message's.
  Value value;

  static auto fields(auto& self) {
    return std::tie(self.strength, self.person, self.object, self.at, self.radius, self.value);
  }
};

/// The strongest signal that a generator made, when it last made any.
struct Percept {
  Signal signal;
  Tick at = never;

  static auto fields(auto& self) { return std::tie(self.signal, self.at); }
};

/// A behaviour that a process has started.
struct Urge {
  Index behaviour = 0;
  /// Attributes, and the change that it is to make to each.
  std::vector<std::pair<Index, float>> expects;
  float motivation = 0;
  /// The signal that it is about, while that lasts.
  std::optional<Signal> source;

  static auto fields(auto& self) {
    return std::tie(self.behaviour, self.expects, self.motivation, self.source);
  }
};

/// How far a behaviour has got.
struct Plan {
  enum class Wait : std::uint8_t { start, time, sleep, message, errand };

  Index state = 0;
  script::Coroutine coroutine;
  Tick began = 0;
  Wait wait = Wait::start;
  /// The folded name of a message.
  std::string awaited;
  /// When it goes on at the latest, and what it is then told.
  Tick due = 0;
  Value answer;
  /// What it has its legs do, or have done. It is taken up again after an interruption.
  Errand errand;
  bool is_suspended = false;
  std::string thought;

  bool awaits(std::string_view folded) const { return wait == Wait::message && awaited == folded; }

  static auto fields(auto& self) {
    return std::tie(self.state, self.coroutine, self.began, self.wait, self.awaited, self.due,
                    self.answer, self.errand, self.is_suspended, self.thought);
  }
};

struct DemonState {
  /// From 0 to 1. A stress demon holds it while it recovers.
  float level = 0;
  /// The share that it has got of what it needs; zero unless it acts.
  float performance = 0;
  Index behaviour = no_index;
  Boxed<Plan> plan;

  static auto fields(auto& self) {
    return std::tie(self.level, self.performance, self.behaviour, self.plan);
  }
};

/// Who somebody is in the town.
struct Station {
  std::string role;
  /// Their own, such as `home`, by folded name.
  std::vector<std::pair<std::string, PlaceId>> places;
  /// The one that they belong to.
  ObjectId building;

  /// None if they have none of that name.
  PlaceId place_called(std::string_view folded) const {
    const auto found = std::ranges::find(
        places, folded, [](const auto& own) -> std::string_view { return own.first; });
    return found == places.end() ? PlaceId() : found->second;
  }

  static auto fields(auto& self) { return std::tie(self.role, self.places, self.building); }
};

struct Mind {
  BlueprintId blueprint;
  std::vector<Attribute> attributes;
  std::vector<Value> variables;
  std::vector<Percept> percepts;
  std::vector<Urge> urges;
  std::vector<DemonState> demons;
  /// The demon that has the legs.
  Index walker = no_index;
  Claim claim;
  /// The scripts that have failed, and why. Their parts do nothing more.
  std::vector<std::pair<script::ScriptId, std::string>> faults;

  Station station;
  agentlib::Purse purse;
  /// None for its blueprint's.
  ScheduleId schedule;
  agentlib::Diary::Page page{.until = 0};

  Tick think_every = 0;
  Tick thought_at = 0;
  Tick due = never;
  std::vector<agentlib::Letter> inbox;
  std::string speech;
  Tick speaks_until = 0;
  /// A hash of which of its moods hold.
  std::uint64_t moods = 0;

  /// Null if that script has not failed.
  const std::string* fault_of(script::ScriptId script) const {
    const auto found = std::ranges::find(faults, script, [](const auto& any) { return any.first; });
    return found == faults.end() ? nullptr : &found->second;
  }
  bool is_asleep() const {
    return std::ranges::any_of(demons, [](const DemonState& demon) {
      return demon.performance > 0 && demon.plan && demon.plan->wait == Plan::Wait::sleep;
    });
  }

  static auto fields(auto& self) {
    return std::tie(self.blueprint, self.attributes, self.variables, self.percepts, self.urges,
                    self.demons, self.walker, self.claim, self.faults, self.station, self.purse,
                    self.schedule, self.page, self.think_every, self.thought_at, self.due,
                    self.inbox, self.speech, self.speaks_until, self.moods);
  }
};

}  // namespace throng::mind
