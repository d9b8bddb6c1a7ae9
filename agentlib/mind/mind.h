// The state of one mind, as plain data. Its lists are indexed like those of its blueprint.
#pragma once

#include "agentlib/interaction/messages.h"
#include "agentlib/mind/library/blueprint.h"
#include "agentlib/mind/locomotion.h"
#include "agentlib/script/coroutine.h"
#include "base/heap_optional.h"

namespace throng::mind {

using ScheduleId = Id<struct ScheduleTag>;

/// A generator's output for one source.
struct Signal {
  /// For a generator that senses time, this is the number of seconds since the last turn.
  float strength = 0;
  /// The source, if it is a person or an object.
  PersonId person;
  ObjectId object;
  /// Unset if the source has no position, or is everywhere.
  std::optional<Vec2> at;
  /// The radius of an event.
  float radius = infinity;
  /// The value of a message.
  Value value;

  THRONG_FIELDS(strength, person, object, at, radius, value);
};

/// The strongest signal from the last turn in which a generator produced any.
struct Percept {
  Signal signal;
  Tick at = never;

  THRONG_FIELDS(signal, at);
};

/// A behaviour that a process has started.
struct Urge {
  Index behaviour = 0;
  /// Attributes, each with the change that the behaviour is expected to make to it.
  std::vector<std::pair<Index, float>> expects;
  float motivation = 0;
  /// The signal that the behaviour reacts to, while that signal lasts.
  std::optional<Signal> source;

  THRONG_FIELDS(behaviour, expects, motivation, source);
};

/// The execution state of a behaviour's plan.
struct BehaviourPlan {
  enum class Wait : std::uint8_t { start, time, sleep, message, errand };

  Index state = 0;
  script::Coroutine coroutine;
  Tick began = 0;
  Wait wait = Wait::start;
  /// The folded name of the message that the plan is waiting for.
  std::string awaited;
  /// The tick at which the plan resumes at the latest, and the value that the wait then returns.
  Tick due = 0;
  Value answer;
  /// The current or last completed errand. It is resumed after an interruption.
  Errand errand;
  bool is_suspended = false;
  std::string thought;

  bool awaits(std::string_view folded) const { return wait == Wait::message && awaited == folded; }

  THRONG_FIELDS(state, coroutine, began, wait, awaited, due, answer, errand, is_suspended, thought);
};

struct DemonState {
  /// From 0 to 1. A stress demon holds its level while it recovers.
  float level = 0;
  /// The fraction of its needs that the demon has been granted. It is zero unless the demon acts.
  float performance = 0;
  Index behaviour = no_index;
  HeapOptional<BehaviourPlan> plan;

  THRONG_FIELDS(level, performance, behaviour, plan);
};

/// A person's role in the town, and the places that go with it.
struct SocialRole {
  std::string role;
  /// Personal places such as `home`, keyed by folded name.
  std::vector<std::pair<std::string, PlaceId>> places;
  /// The building that the person belongs to.
  ObjectId building;

  /// Returns no id if the person has no place of that name.
  PlaceId place_named(std::string_view folded) const {
    const auto found = std::ranges::find(
        places, folded, [](const auto& own) -> std::string_view { return own.first; });
    return found == places.end() ? PlaceId() : found->second;
  }

  THRONG_FIELDS(role, places, building);
};

struct Mind {
  BlueprintId blueprint;
  std::vector<Attribute> attributes;
  std::vector<Value> variables;
  std::vector<Percept> percepts;
  std::vector<Urge> urges;
  std::vector<DemonState> demons;
  Index legs_demon = no_index;
  ExternalClaim claim;
  /// The scripts that have failed, each with the cause. Their parts no longer run.
  std::vector<std::pair<script::ScriptId, std::string>> faults;

  SocialRole social_role;
  agentlib::Inventory inventory;
  /// Unset if the person follows the blueprint's schedule.
  ScheduleId schedule;
  agentlib::ScheduleEvaluator::ScheduleState schedule_state{.until = 0};

  Tick think_every = 0;
  Tick last_turn_at = 0;
  Tick due = never;
  std::vector<agentlib::Message> inbox;
  std::string speech;
  Tick speaks_until = 0;
  /// A hash of the moods that currently hold.
  std::uint64_t mood_hash = 0;
  script::Allowances allowances;
  /// The most bytes that scripts have put into the variables.
  std::uint32_t largest_variables = 0;

  /// Returns null if the script has not failed.
  const std::string* fault_of(script::ScriptId script) const {
    const auto found = std::ranges::find(faults, script, [](const auto& any) { return any.first; });
    return found == faults.end() ? nullptr : &found->second;
  }
  const Urge* urge_for(Index behaviour) const {
    const auto found = std::ranges::find(urges, behaviour, &Urge::behaviour);
    return found == urges.end() ? nullptr : &*found;
  }
  bool is_asleep() const {
    return std::ranges::any_of(demons, [](const DemonState& demon) {
      return demon.performance > 0 && demon.plan && demon.plan->wait == BehaviourPlan::Wait::sleep;
    });
  }

  THRONG_FIELDS(blueprint, attributes, variables, percepts, urges, demons, legs_demon, claim,
                faults, social_role, inventory, schedule, schedule_state, think_every, last_turn_at,
                due, inbox, speech, speaks_until, mood_hash, allowances, largest_variables);
};

/// Moves a mind's state into a new mind after its files have been edited, matching parts by name.
/// `sandbox` holds the new blueprint's scripts.
void migrate_mind(Mind& old, const Blueprint& old_blueprint, Mind& migrated,
                  const Blueprint& new_blueprint, script::Sandbox& sandbox);

}  // namespace throng::mind
